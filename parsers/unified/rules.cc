#include "parsers/unified/rules.h"

#include <algorithm>

namespace gctail::unified {

RuleIndex::RuleIndex(std::initializer_list<Rules> subjects, std::span<const std::string_view> ignored) {
  // Of two rules with one prefix the later is tried first, so ignoring is the last resort.
  for (const std::string_view prefix : ignored) entries_.push_back({{prefix, nullptr, Needs::context}});
  for (const Rules rules : subjects) {
    for (const Rule& rule : rules) entries_.push_back({rule});
  }
  std::ranges::stable_sort(entries_, {}, [](const Entry& entry) { return entry.rule.prefix; });
  nodes_.reserve(2 * entries_.size());
  add_node(entries_, nullptr);
}

// `entries` are sorted, so what the first and the last have in common is common to all.
std::uint16_t RuleIndex::add_node(std::span<Entry> entries, const Entry* shorter) {
  const std::string_view first = entries.front().rule.prefix;
  const auto common = std::ranges::mismatch(first, entries.back().rule.prefix).in1 - first.begin();
  const auto position = static_cast<std::size_t>(common);
  for (; !entries.empty() && entries.front().rule.prefix.size() == position; entries = entries.subspan(1)) {
    entries.front().shorter = shorter;
    shorter = &entries.front();
  }

  const auto index = static_cast<std::uint16_t>(nodes_.size());
  nodes_.push_back({.entry = shorter, .position = entries.empty() ? std::string_view::npos : position});
  while (!entries.empty()) {
    const char byte = entries.front().rule.prefix[position];
    const auto end = std::ranges::find_if(entries, [&](const Entry& e) { return e.rule.prefix[position] != byte; });
    const std::uint16_t child = add_node({entries.begin(), end}, shorter);
    nodes_[index].children[byte & (kBranches - 1)] = child;
    entries = {end, entries.end()};
  }
  return index;
}

}  // namespace gctail::unified
