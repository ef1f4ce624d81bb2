#include "config/text.h"

#include <algorithm>
#include <cerrno>
#include <cstdio>
#include <memory>
#include <numeric>
#include <system_error>
#include <vector>

#include "config/error.h"

namespace gctail::config {
namespace {

constexpr char32_t kFirstSurrogate = 0xD800;
constexpr char32_t kFirstLowSurrogate = 0xDC00;
constexpr char32_t kPastSurrogates = 0xE000;

bool is_continuation(char byte) { return (static_cast<unsigned char>(byte) & 0xC0) == 0x80; }

// The length of the first character, or 0 if it is a control character or not UTF-8.
std::size_t printable_length(std::string_view text) {
  const auto lead = static_cast<unsigned char>(text.front());
  if (lead < 0x80) return lead >= 0x20 && lead != 0x7F ? 1 : 0;
  const std::size_t length = lead >= 0xF0 ? 4 : lead >= 0xE0 ? 3 : 2;
  if (lead < 0xC0 || lead >= 0xF8 || text.size() < length) return 0;
  char32_t code = lead & (0x7FU >> length);
  for (const char byte : text.substr(1, length - 1)) {
    if (!is_continuation(byte)) return 0;
    code = code << 6 | (byte & 0x3F);
  }
  constexpr char32_t kLowest[] = {0, 0, 0xA0, 0x800, 0x10000};
  const bool surrogate = code >= kFirstSurrogate && code < kPastSurrogates;
  return code >= kLowest[length] && code <= 0x10FFFF && !surrogate ? length : 0;
}

void append_utf8(std::string& text, char32_t code) {
  const int tail = code < 0x80 ? 0 : code < 0x800 ? 1 : code < 0x10000 ? 2 : 3;
  constexpr char32_t kLead[] = {0, 0xC0, 0xE0, 0xF0};
  text += static_cast<char>(kLead[tail] | code >> (6 * tail));
  for (int i = tail - 1; i >= 0; --i) text += static_cast<char>(0x80 | (code >> (6 * i) & 0x3F));
}

std::string from_utf16(std::string_view bytes, bool big_endian) {
  const auto unit = [&](std::size_t at) -> char32_t {
    if (at + 1 >= bytes.size()) return 0;
    const auto first = static_cast<unsigned char>(bytes[at]);
    const auto second = static_cast<unsigned char>(bytes[at + 1]);
    return big_endian ? first << 8 | second : second << 8 | first;
  };
  std::string text;
  for (std::size_t at = 0; at < bytes.size(); at += 2) {
    char32_t code = unit(at);
    const char32_t next = unit(at + 2);
    if (code >= kFirstSurrogate && code < kFirstLowSurrogate && next >= kFirstLowSurrogate && next < kPastSurrogates) {
      code = 0x10000 + ((code - kFirstSurrogate) << 10) + (next - kFirstLowSurrogate);
      at += 2;
    }
    append_utf8(text, code);
  }
  return text;
}

// Edits between two words, where swapping neighbours is one edit.
std::size_t edit_distance(std::string_view from, std::string_view to) {
  std::vector<std::size_t> older(to.size() + 1);
  std::vector<std::size_t> old(older);
  std::vector<std::size_t> row(older);
  std::iota(row.begin(), row.end(), std::size_t{0});
  for (std::size_t i = 1; i <= from.size(); ++i) {
    older.swap(old);
    old.swap(row);
    row[0] = i;
    for (std::size_t j = 1; j <= to.size(); ++j) {
      row[j] = std::min({old[j] + 1, row[j - 1] + 1, old[j - 1] + (from[i - 1] == to[j - 1] ? 0 : 1)});
      const bool swapped = i > 1 && j > 1 && from[i - 1] == to[j - 2] && from[i - 2] == to[j - 1];
      if (swapped) row[j] = std::min(row[j], older[j - 2] + 1);
    }
  }
  return row.back();
}

}  // namespace

std::string read_file(const std::string& path, std::size_t max_bytes) {
  const auto failure = [&](const std::string& reason) { return Error(printable(path) + ": " + reason); };
  const auto close = [](std::FILE* file) { std::fclose(file); };
  const std::unique_ptr<std::FILE, decltype(close)> file(std::fopen(path.c_str(), "rbe"), close);
  if (!file) throw failure("cannot read: " + std::generic_category().message(errno));
  std::string bytes;
  char block[4096];
  for (std::size_t count = sizeof block; count == sizeof block;) {
    count = std::fread(block, 1, sizeof block, file.get());
    bytes.append(block, count);
    if (bytes.size() > max_bytes) throw failure("larger than the limit of " + std::to_string(max_bytes) + " bytes");
  }
  if (std::ferror(file.get()) != 0) throw failure("cannot read: " + std::generic_category().message(errno));
  return bytes;
}

std::string normalise(std::string_view bytes) {
  std::string converted;
  if (bytes.starts_with("\xFF\xFE") || bytes.starts_with("\xFE\xFF")) {
    converted = from_utf16(bytes, bytes.front() == '\xFE');
    bytes = converted;
  }
  if (bytes.starts_with("\xEF\xBB\xBF")) bytes.remove_prefix(3);
  std::string text;
  char previous = 0;
  for (const char byte : bytes) {
    if (byte != '\n' || previous != '\r') text += byte == '\r' ? '\n' : byte;
    previous = byte;
  }
  return text;
}

bool is_printable(std::string_view text) { return printable(text) == text; }

std::string printable(std::string_view text) {
  std::string result;
  while (!text.empty()) {
    const std::size_t length = printable_length(text);
    result += length > 0 ? text.substr(0, length) : "?";
    text.remove_prefix(std::max<std::size_t>(length, 1));
  }
  return result;
}

std::string quote(std::string_view text) {
  constexpr std::size_t kLongest = 100;
  return '"' + printable(text.substr(0, kLongest)) + (text.size() > kLongest ? "...\"" : "\"");
}

std::string excerpt(std::string_view line, std::size_t column) {
  constexpr std::size_t kReach = 80;
  column = std::min(column, line.size());
  const std::size_t start = column > kReach ? column - kReach : 0;
  std::string spaced(line.substr(start, column - start + kReach));
  std::ranges::replace(spaced, '\t', ' ');
  const std::string before = (start > 0 ? "..." : "") + printable(spaced.substr(0, column - start));
  const std::string after = printable(spaced.substr(column - start)) + (line.size() > column + kReach ? "..." : "");
  const std::size_t width = before.size() - std::ranges::count_if(before, is_continuation);
  return "  " + before + after + "\n  " + std::string(width, ' ') + '^';
}

std::string lower_case(std::string_view text) {
  std::string result(text);
  for (char& letter : result) {
    if (letter >= 'A' && letter <= 'Z') letter = static_cast<char>(letter - 'A' + 'a');
  }
  return result;
}

std::string list_of(std::span<const std::string_view> words) {
  std::string list;
  for (std::size_t i = 0; i < words.size(); ++i) {
    if (i > 0) list += i + 1 == words.size() ? " or " : ", ";
    list += words[i];
  }
  return list;
}

std::string_view nearest(std::string_view word, std::span<const std::string_view> candidates) {
  constexpr std::size_t kLongest = 64;
  const std::string lower = lower_case(word.substr(0, kLongest));
  std::string_view best;
  std::size_t best_distance = lower.size() / 4 + 2;
  for (const std::string_view candidate : candidates) {
    const std::size_t distance = edit_distance(lower, lower_case(candidate));
    if (distance < best_distance) {
      best = candidate;
      best_distance = distance;
    }
  }
  if (!best.empty() || lower.size() < 4) return best;
  const auto longer = std::ranges::find_if(
      candidates, [&](std::string_view candidate) { return candidate.find(lower) != std::string_view::npos; });
  return longer == candidates.end() ? std::string_view() : *longer;
}

}  // namespace gctail::config
