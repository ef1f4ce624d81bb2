#include "tail/find/family_name.h"

#include <algorithm>
#include <charconv>

#include "base/files.h"
#include "tail/text.h"

namespace gctail::tail {
namespace {

constexpr std::size_t kMaxNumberWidth = 3;  // HotSpot allows 1,000 files
constexpr std::string_view kWildFlyBackup = "backupgc.log";
constexpr std::string_view kWildFlyPrefix = "backup";

constexpr std::string_view kDateShapes[] = {
    "-20999999",          "-2099999999", "-20999999-999999", "-20999999-9999999999",
    "-9999999999",        "-2099-99-99", "-2099-99-99-99",   "-2099-99-99-9999999999",
    "-2099-99-99-999999", ".20999999",   ".2099-99-99",      ".20999999-999999",
    "_20999999",
};

bool is_date(std::string_view text) {
  return std::ranges::any_of(kDateShapes, [text](std::string_view shape) {
    std::string_view rest = text;
    return skip_shape(rest, shape) && rest.empty();
  });
}

bool take_number(std::string_view& text, Place& place) {
  std::string_view rest = text;
  const std::size_t width = skip_digits(rest);
  if (width == 0 || width > kMaxNumberWidth) return false;
  const std::string_view digits = text.substr(0, width);
  std::from_chars(digits.data(), digits.data() + digits.size(), place.number.emplace());
  place.width = width;
  text = rest;
  return true;
}

bool take_dotted_number(std::string_view& text, Place& place) {
  std::string_view rest = text;
  if (!skip(rest, ".") || !take_number(rest, place)) return false;
  text = rest;
  return true;
}

// What the JVM appends, then what logrotate appends to that.
std::optional<Place> parse_suffix(std::string_view suffix) {
  if (suffix.empty()) return Place{.role = Role::base};
  const bool is_packed = skip_suffix(suffix, ".gz");
  Place place;
  if (take_dotted_number(suffix, place) && skip(suffix, ".current") && !is_packed) place.role = Role::current;
  if (suffix.empty()) return place;
  if (is_date(suffix)) return Place{.is_dated = true};
  if (take_dotted_number(suffix, place) && suffix.empty()) return Place{};
  return std::nullopt;
}

// Where the first IPv4 address in `name` ends, or 0. Its last numbers are not archive numbers.
std::size_t end_of_address(std::string_view name) {
  for (std::size_t at = 0; at < name.size(); ++at) {
    if (at > 0 && is_digit(name[at - 1])) continue;
    std::string_view rest = name.substr(at);
    Place unused;
    if (take_number(rest, unused) && take_dotted_number(rest, unused) && take_dotted_number(rest, unused) &&
        take_dotted_number(rest, unused)) {
      return name.size() - rest.size();
    }
  }
  return 0;
}

}  // namespace

FamilyName::FamilyName(std::string path) : path_(std::move(path)), base_at_(path_.rfind('/') + 1) {
  for (const std::string_view token : {"#", "%seq"}) {
    if (const std::size_t at = path_.find(token, base_at_); at != std::string::npos) {
      token_at_ = at;
      token_size_ = token.size();
    }
  }
}

std::string FamilyName::directory() const { return parent_of(path_); }

std::string FamilyName::numbered_path(int number, std::size_t width) const {
  std::string digits = std::to_string(number);
  digits.insert(0, width - std::min(width, digits.size()), '0');
  return token_size_ == 0 ? path_ + "." + digits : std::string(path_).replace(token_at_, token_size_, digits);
}

std::optional<Place> FamilyName::place_of(std::string_view name) const {
  if (name.starts_with(base())) return parse_suffix(name.substr(base().size()));
  if (base() == kWildFlyBackup.substr(kWildFlyPrefix.size()) && skip(name, kWildFlyBackup)) {
    return parse_suffix(name) ? std::optional(Place{}) : std::nullopt;
  }
  const std::string_view path = path_;
  Place place{.role = Role::slot};
  if (token_size_ == 0 || !skip(name, path.substr(base_at_, token_at_ - base_at_)) || !take_number(name, place) ||
      !skip(name, path.substr(token_at_ + token_size_)) || !parse_suffix(name)) {
    return std::nullopt;
  }
  return name.empty() ? place : Place{};
}

std::vector<std::string_view> possible_bases(std::string_view name) {
  std::vector<std::string_view> bases;
  for (std::size_t size = std::max<std::size_t>(end_of_address(name), 1); size <= name.size(); ++size) {
    if (size < name.size() && name[size] != '.' && name[size] != '-' && name[size] != '_') continue;
    if (!parse_suffix(name.substr(size))) continue;
    const std::string_view base = name.substr(0, size);
    if (base == kWildFlyBackup) bases.push_back(base.substr(kWildFlyPrefix.size()));
    bases.push_back(base);
  }
  return bases;
}

std::string_view without_current(std::string_view name) {
  std::string_view rest = name;
  if (!skip_suffix(rest, ".current")) return name;
  const std::size_t dot = rest.rfind('.');
  if (dot == 0 || dot == std::string_view::npos || !parse_suffix(name.substr(dot))) return name;
  return name.substr(0, dot);
}

}  // namespace gctail::tail
