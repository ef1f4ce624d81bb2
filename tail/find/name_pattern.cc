#include "tail/find/name_pattern.h"

#include <fnmatch.h>

#include <algorithm>

#include "tail/text.h"

namespace gctail::tail {
namespace {

constexpr std::size_t kNowhere = std::string_view::npos;
constexpr std::string_view kNumber = "number";  // JDK 8 writes "pid" before it
constexpr std::string_view kAnything = "anything";

struct Token {
  std::string_view text;
  std::string_view shape;
};

// Longer ones first.
constexpr Token kTokens[] = {
    {"%jobid", kAnything}, {"%tick", kNumber}, {"%asid", kAnything},
    {"%job", kAnything},   {"%pid", kNumber},  {"%uid", kAnything},
    {"%hn", kAnything},    {"%p", kNumber},    {"%t", "9999-99-99_99-99-99"},
    {"%Y", "9999"},        {"%y", "99"},       {"%m", "99"},
    {"%d", "99"},          {"%H", "99"},       {"%M", "99"},
    {"%S", "99"},
};

bool is_number(std::string_view text) { return skip_digits(text) > 0 && text.empty(); }

bool fits_shape(std::string_view text, std::string_view shape) {
  if (shape == kAnything) return !text.empty();
  if (shape != kNumber) return skip_shape(text, shape) && text.empty();
  skip(text, "pid");
  return is_number(text);
}

bool is_label(std::string_view text) {
  return !text.empty() && !is_digit(text[0]) && std::ranges::all_of(text, [](char c) {
    return c == '_' || is_digit(c) || (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z');
  });
}

}  // namespace

// Backtracks, shortest first, and remembers its failures so that no pattern takes exponential time.
class NamePattern::Matcher {
 public:
  Matcher(const std::vector<Element>& elements, std::string_view name)
      : elements_(elements), name_(name), ends_(elements.size()), has_failed_(elements.size() * (name.size() + 1)) {}

  bool match(std::size_t index, std::size_t at) {
    if (index == elements_.size()) return at == name_.size();
    const std::size_t state = index * (name_.size() + 1) + at;
    if (has_failed_[state]) return false;
    const Element& element = elements_[index];
    const bool is_fixed = element.kind == Kind::text || element.kind == Kind::one_of;
    const std::size_t shortest = element.kind == Kind::text ? element.text.size() : is_fixed ? 1 : 0;
    const std::size_t last = is_fixed ? std::min(at + shortest, name_.size()) : name_.size();
    for (std::size_t end = at + shortest; end <= last; ++end) {
      ends_[index] = end;
      if (fits(element, name_.substr(at, end - at)) && match(index + 1, end)) return true;
    }
    has_failed_[state] = true;
    return false;
  }

  std::size_t end_of(std::size_t index) const { return ends_[index]; }

 private:
  static bool fits(const Element& element, std::string_view text) {
    switch (element.kind) {
      case Kind::text: return text == element.text;
      case Kind::one_of: return fnmatch(element.text.c_str(), std::string(text).c_str(), 0) == 0;
      case Kind::token: return fits_shape(text, element.text);
      case Kind::sequence: return is_number(text) || text == element.text;
      case Kind::any:
      case Kind::capture: break;
    }
    return true;
  }

  const std::vector<Element>& elements_;
  std::string_view name_;
  std::vector<std::size_t> ends_;
  std::vector<bool> has_failed_;
};

NamePattern::NamePattern(std::string_view text, bool is_file) {
  while (!text.empty()) {
    if (take_special(text, is_file)) continue;
    if (text.size() > 1) skip(text, "\\");
    if (elements_.empty() || elements_.back().kind != Kind::text) elements_.push_back({Kind::text, ""});
    elements_.back().text += text.front();
    text.remove_prefix(1);
  }
}

bool NamePattern::take_special(std::string_view& text, bool is_file) {
  const auto take = [&](std::size_t size, Kind kind, std::string_view detail) {
    elements_.push_back({kind, std::string(detail)});
    text.remove_prefix(size);
    return true;
  };
  if (text[0] == '*') return take(1, Kind::any, "");
  if (text[0] == '?') return take(1, Kind::one_of, "?");
  if (const std::size_t end = text.find(']', 2); text[0] == '[' && end != kNowhere) {
    return take(end + 1, Kind::one_of, text.substr(0, end + 1));
  }
  if (const std::size_t end = text.find('}'); text[0] == '{' && end != kNowhere && is_label(text.substr(1, end - 1))) {
    return take(end + 1, Kind::capture, text.substr(1, end - 1));
  }
  for (const std::string_view token : {"%seq", "#"}) {
    if (is_file && text.starts_with(token)) return take(token.size(), Kind::sequence, token);
  }
  for (const Token& token : kTokens) {
    if (text.starts_with(token.text)) return take(token.text.size(), Kind::token, token.shape);
  }
  return false;
}

bool NamePattern::is_literal() const {
  return std::ranges::all_of(elements_,
                             [](const Element& e) { return e.kind == Kind::text || e.kind == Kind::sequence; });
}

std::string NamePattern::literal() const {
  std::string text;
  for (const Element& element : elements_) text += element.text;
  return text;
}

std::string NamePattern::fixed_text() const {
  std::string text;
  for (const Element& element : elements_) {
    if (element.kind == Kind::text) text += element.text;
  }
  return text;
}

std::optional<NameMatch> NamePattern::match(std::string_view name) const {
  // As in a shell, a hidden name has to be asked for.
  const bool opens_with_text = !elements_.empty() && elements_.front().kind == Kind::text;
  if (opens_with_text ? !name.starts_with(elements_.front().text) : name.starts_with('.')) return std::nullopt;
  Matcher matcher(elements_, name);
  if (!matcher.match(0, 0)) return std::nullopt;
  NameMatch match{.pinned = is_literal() ? name.size() : 0};
  std::size_t at = 0;
  for (std::size_t i = 0; i < elements_.size(); ++i) {
    const Element& element = elements_[i];
    const std::string_view part = name.substr(at, matcher.end_of(i) - at);
    at += part.size();
    if (element.kind == Kind::capture) match.captures[element.text] = part;
    if (element.kind >= Kind::capture) match.pinned = std::max(match.pinned, at);
    match.with_sequence += element.kind == Kind::sequence ? element.text : part;
    const bool varies = element.kind == Kind::sequence || (element.kind == Kind::token && element.text != kAnything);
    match.without_run += varies ? "%seq" : part;
  }
  return match;
}

}  // namespace gctail::tail
