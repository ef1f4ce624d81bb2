// Steps over the front of a string_view, for the few fixed shapes in wrappers and file names.
#pragma once

#include <string_view>

namespace gctail::tail {

constexpr bool is_digit(char c) { return c >= '0' && c <= '9'; }

constexpr bool skip(std::string_view& text, std::string_view prefix) {
  if (!text.starts_with(prefix)) return false;
  text.remove_prefix(prefix.size());
  return true;
}

constexpr bool skip_suffix(std::string_view& text, std::string_view suffix) {
  if (!text.ends_with(suffix)) return false;
  text.remove_suffix(suffix.size());
  return true;
}

// Returns how many there were.
constexpr std::size_t skip_digits(std::string_view& text) {
  std::size_t count = 0;
  while (count < text.size() && is_digit(text[count])) ++count;
  text.remove_prefix(count);
  return count;
}

// In `shape`, 9 is any digit, A any capital, a any small letter, and the rest stands for itself.
constexpr bool skip_shape(std::string_view& text, std::string_view shape) {
  if (text.size() < shape.size()) return false;
  for (std::size_t i = 0; i < shape.size(); ++i) {
    const char c = text[i];
    const char kind = is_digit(c) ? '9' : c >= 'A' && c <= 'Z' ? 'A' : c >= 'a' && c <= 'z' ? 'a' : c;
    if (shape[i] != kind && shape[i] != c) return false;
  }
  text.remove_prefix(shape.size());
  return true;
}

}  // namespace gctail::tail
