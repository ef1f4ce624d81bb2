#include "config/text.h"

#include <fmt/format.h>
#include <utf8.h>

#include <algorithm>
#include <numeric>
#include <vector>

namespace gctail::config {
namespace {

// Counts the edits that turn one word into the other. Swapping two neighbours is one edit.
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

std::string quote(std::string_view text) {
  constexpr std::size_t kLongest = 100;
  return fmt::format("\"{}{}\"", printable(text.substr(0, kLongest)), text.size() > kLongest ? "..." : "");
}

std::string excerpt(std::string_view line, std::size_t column) {
  constexpr std::size_t kReach = 80;
  column = std::min(column, line.size());
  const std::size_t start = column > kReach ? column - kReach : 0;
  const std::string before = (start > 0 ? "..." : "") + printable(line.substr(start, column - start));
  const std::string after = printable(line.substr(column, kReach)) + (line.size() > column + kReach ? "..." : "");
  return fmt::format("  {}{}\n  {:>{}}", before, after, '^', utf8::distance(before.begin(), before.end()) + 1);
}

std::string lower_case(std::string_view text) {
  std::string result(text);
  for (char& letter : result) {
    if (letter >= 'A' && letter <= 'Z') letter = static_cast<char>(letter - 'A' + 'a');
  }
  return result;
}

std::string list_of(std::span<const std::string_view> words) {
  if (words.size() < 2) return fmt::format("{}", fmt::join(words, ""));
  return fmt::format("{} or {}", fmt::join(words.first(words.size() - 1), ", "), words.back());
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
