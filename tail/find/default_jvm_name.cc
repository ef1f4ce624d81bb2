#include "tail/find/default_jvm_name.h"

#include <algorithm>
#include <vector>

#include "base/cursor.h"

namespace gctail::tail {
namespace {

constexpr std::string_view kSeparators = "-_.";
constexpr std::string_view kExtensions[] = {".log", ".txt", ".xml", ".out"};

// Each word keeps the separator before it.
std::vector<std::string> words_of(std::string_view name) {
  std::vector<std::string> words;
  while (!name.empty()) {
    words.emplace_back(name.substr(0, name.find_first_of(kSeparators, 1)));
    name.remove_prefix(words.back().size());
  }
  return words;
}

std::string_view bare(std::string_view word) {
  return word.substr(!word.empty() && kSeparators.find(word[0]) != std::string_view::npos ? 1 : 0);
}

bool is_numeric(std::string_view word) {
  Cursor cursor(bare(word));
  cursor.eat("pid");
  return is_digit(cursor.peek()) && cursor.rest().find_first_not_of("0123456789T:Z") == std::string_view::npos;
}

}  // namespace

std::string default_jvm_name(std::string_view file_name) {
  std::vector<std::string> words = words_of(file_name);
  if (words.size() > 1 && words.back() == ".gc") words.pop_back();
  std::string name;
  for (std::size_t i = 0; i < words.size(); ++i) {
    std::string word = words[i];
    const bool has_numeric_neighbour =
        (i > 0 && is_numeric(words[i - 1])) || (i + 1 < words.size() && is_numeric(words[i + 1]));
    if (is_numeric(word) && (bare(word).size() > 2 || has_numeric_neighbour)) continue;
    if (i > 0 && std::ranges::find(kExtensions, word) != std::end(kExtensions)) continue;
    for (const std::string_view token : {"%seq", "#"}) {
      for (std::size_t at = word.find(token); at != std::string::npos; at = word.find(token)) {
        word.erase(at, token.size());
      }
    }
    if (!bare(word).empty()) name += name.empty() ? bare(word) : word;
  }
  return name.empty() ? "gc" : name;
}

}  // namespace gctail::tail
