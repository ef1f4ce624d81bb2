// How a message finds its reader. Most products log no tags, so a message is known by the text it begins with.
//
// Each subject lists its messages as rules. The longest prefix is tried first; a reader that finds the rest of the
// line to be something else answers `unrecognised`, having emitted nothing, and the next shorter prefix is tried.
#pragma once

#include <algorithm>
#include <array>
#include <bit>
#include <cstdint>
#include <cstring>
#include <functional>
#include <initializer_list>
#include <optional>
#include <span>
#include <string_view>
#include <vector>

#include "model/events.h"
#include "parsers/cursor.h"
#include "parsers/format_parser.h"
#include "parsers/unified/decorations.h"

namespace gctail::unified {

struct Run;

// One message, after its decorations, its "GC(12) " and generational ZGC's "y: ".
struct Line {
  Line(const Prefix& line_prefix, EventSink& event_sink) : prefix(line_prefix), sink(event_sink) {}

  Stamp at;
  const Prefix& prefix;
  EventSink& sink;
  std::string_view message;  // without its indentation
  std::size_t indent = 0;
  std::optional<Generation> generation;
  bool of_minor_cycle = false;
  std::optional<std::int64_t> lone_id;
  bool uptime_is_ambiguous = false;

  std::string_view name;            // the prefix of the rule that is being tried
  Phase phase;                      // of that name
  Cursor rest{std::string_view{}};  // what follows the name

  // Only for rules that need one.
  std::int64_t gc_id() const { return at.gc_id.value_or(0); }
};

// What must show, besides the text, that a line is the JVM's.
enum class Needs : std::uint8_t {
  gc_id,
  context,  // a GC id, decorations, or a log that is known to have none
  nothing,
};

struct Rule {
  std::string_view prefix;
  Outcome (*read)(Run&, Line&) = nullptr;  // none: the line is ignored
  Needs needs = Needs::gc_id;
};
using Rules = std::span<const Rule>;

// A trie that branches only at the bytes where prefixes differ, so that a search takes a few steps and one comparison.
class RuleIndex {
 public:
  struct Entry {
    Rule rule;
    Phase phase;
    const Entry* shorter = nullptr;  // the longest other rule whose prefix begins this one's
    bool has_longer = false;

    // Eight bytes at a time: the prefixes are too short to repay a call to memcmp.
    bool begins(std::string_view message) const {
      constexpr std::size_t kWord = 8;
      const std::size_t size = rule.prefix.size();
      if (message.size() < size) return false;
      if (size < kWord) return std::equal(rule.prefix.begin(), rule.prefix.end(), message.begin(), std::equal_to<>());
      const auto same_at = [&](std::size_t at) { return std::memcmp(&message[at], &rule.prefix[at], kWord) == 0; };
      for (std::size_t at = 0; at + kWord < size; at += kWord) {
        if (!same_at(at)) return false;
      }
      return same_at(size - kWord);
    }
  };

  RuleIndex(std::initializer_list<Rules> subjects, std::span<const std::string_view> ignored);
  RuleIndex(const RuleIndex&) = delete;
  RuleIndex& operator=(const RuleIndex&) = delete;

  // The rule with the longest prefix of `message`, or null.
  const Entry* find(std::string_view message) const {
    const Node* node = nodes_.data();
    if (message.size() >= sizeof(Shortcut::head)) {
      const std::uint32_t head = head_of(message);
      const Shortcut& shortcut = shortcuts_[slot_of(head)];
      if (shortcut.head == head) node += shortcut.node;
    }
    while (node->position < message.size()) {
      const auto branch = static_cast<std::uint8_t>(message[node->position] - node->lowest);
      if (branch >= node->branches || nodes_[node->first_child + branch].position == kNoNode) break;
      node = &nodes_[node->first_child + branch];
    }
    const Entry* entry = node->entry;
    while (entry != nullptr && !entry->begins(message)) entry = entry->shorter;
    return entry;
  }

 private:
  static constexpr std::uint16_t kNoNode = 0xFFFF;

  // Its children lie side by side, one for each value from `lowest` of the byte at `position`.
  struct Node {
    const Entry* entry = nullptr;  // the longest rule on the way here
    std::uint32_t first_child = 0;
    std::uint16_t position = kNoNode;
    char lowest = 0;
    std::uint8_t branches = 0;
  };

  // Skips the steps that the first four bytes decide. Where two heads share a slot, one does without.
  struct Shortcut {
    std::uint32_t head = 0;
    std::uint32_t node = 0;
  };
  static constexpr int kShortcutBits = 11;

  static std::uint32_t head_of(std::string_view text) {
    std::uint32_t head = 0;
    std::memcpy(&head, text.data(), sizeof head);
    return head;
  }
  static std::size_t slot_of(std::uint32_t head) { return head * 0x9E3779B1 >> (32 - kShortcutBits); }

  void add_shortcut(std::string_view prefix);
  Node make_node(std::span<Entry> entries, const Entry* shorter);

  std::vector<Entry> entries_;
  std::vector<Node> nodes_;
  std::array<Shortcut, 1 << kShortcutBits> shortcuts_{};
};

// Each collection repeats the lines of the last in their order, so the rule that came next last time is tried before
// the trie, whose steps each wait for the one before. This is a cache.
class RuleSequence {
 public:
  const RuleIndex::Entry* find(const RuleIndex& index, std::string_view message) {
    const RuleIndex::Entry*& next = next_[last_slot_];
    if (next == nullptr || next->has_longer || !next->begins(message)) next = index.find(message);
    last_slot_ = std::bit_cast<std::uintptr_t>(next) / sizeof(RuleIndex::Entry) % next_.size();
    return next;
  }

 private:
  std::array<const RuleIndex::Entry*, 128> next_{};
  std::size_t last_slot_ = 0;
};

Rules cms_rules();
Rules concurrent_rules();
Rules epsilon_rules();
Rules g1_rules();
Rules header_rules();
Rules parallel_rules();
Rules pause_rules();
Rules reference_rules();
Rules safepoint_rules();
Rules serial_rules();
Rules shenandoah_rules();
Rules space_rules();
Rules sub_phase_rules();
Rules tenuring_rules();
Rules zgc_memory_rules();
Rules zgc_rules();

}  // namespace gctail::unified
