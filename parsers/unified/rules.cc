#include "parsers/unified/rules.h"

#include <algorithm>
#include <utility>

#include "parsers/unified/noise.h"

namespace gctail::unified {

RuleIndex::RuleIndex(std::initializer_list<MessageRules> subjects, std::span<const std::string_view> ignored) {
  // If two rules have the same prefix, the later one is tried first. The sort makes ignoring the last resort.
  for (const std::string_view prefix : ignored) entries_.push_back({{prefix, nullptr, Needs::context}});
  for (const MessageRules rules : subjects) {
    for (const MessageRule& rule : rules) entries_.push_back({rule, Phase::find_or_other(rule.prefix)});
  }
  std::ranges::sort(entries_, {},
                    [](const IndexedRule& e) { return std::pair(e.rule.prefix, e.rule.read != nullptr); });
  for (std::size_t i = 0; i < entries_.size(); ++i) entries_[i].number = static_cast<std::uint16_t>(i);
  nodes_.resize(1);
  const Node root = make_node(entries_, nullptr);
  nodes_.front() = root;
}

const IndexedRule* RuleIndex::find(std::string_view message) const {
  const Node* node = nodes_.data();
  while (node->position < message.size()) {
    const auto branch = static_cast<std::uint8_t>(message[node->position] - node->lowest);
    if (branch >= node->branches || nodes_[node->first_child + branch].position == kNoNode) break;
    node = &nodes_[node->first_child + branch];
  }
  const IndexedRule* entry = node->entry;
  while (entry != nullptr && !starts_with(message, entry->rule.prefix)) entry = entry->shorter;
  return entry;
}

// `entries` are sorted, so what the first and the last have in common is common to all.
RuleIndex::Node RuleIndex::make_node(std::span<IndexedRule> entries, const IndexedRule* shorter) {
  const std::string_view first = entries.front().rule.prefix;
  const auto common = std::ranges::mismatch(first, entries.back().rule.prefix).in1 - first.begin();
  const auto position = static_cast<std::size_t>(common);
  IndexedRule* own = nullptr;
  for (; !entries.empty() && entries.front().rule.prefix.size() == position; entries = entries.subspan(1)) {
    entries.front().shorter = shorter;
    shorter = own = &entries.front();
  }

  Node node{.entry = shorter, .position = static_cast<std::uint16_t>(position)};
  if (entries.empty()) return node;
  node.first_child = static_cast<std::uint32_t>(nodes_.size());
  node.lowest = entries.front().rule.prefix[position];
  node.branches = static_cast<std::uint8_t>(entries.back().rule.prefix[position] - node.lowest + 1);
  if (own != nullptr) {
    own->lowest_sequel = node.lowest;
    own->highest_sequel = entries.back().rule.prefix[position];
  }
  nodes_.resize(nodes_.size() + node.branches);
  while (!entries.empty()) {
    const char byte = entries.front().rule.prefix[position];
    const auto end =
        std::ranges::find_if(entries, [&](const IndexedRule& e) { return e.rule.prefix[position] != byte; });
    const Node child = make_node({entries.begin(), end}, shorter);
    nodes_[node.first_child + static_cast<std::uint8_t>(byte - node.lowest)] = child;
    entries = {end, entries.end()};
  }
  return node;
}

const RuleIndex& rule_index() {
  // Add the rules of a new collector or subject here.
  static const RuleIndex index(
      {header_rules(), pause_rules(), concurrent_rules(), space_rules(), sub_phase_rules(), tenuring_rules(),
       reference_rules(), safepoint_rules(), serial_rules(), parallel_rules(), cms_rules(), g1_rules(), zgc_rules(),
       zgc_memory_rules(), shenandoah_rules(), epsilon_rules()},
      ignored_prefixes());
  return index;
}

}  // namespace gctail::unified
