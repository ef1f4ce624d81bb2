// How a message finds its reader. Most products log no tags, so a message is known by the text it begins with.
//
// Each subject lists its messages as rules. The longest prefix is tried first; a reader that finds the rest of the
// line to be something else answers `unrecognised`, having emitted nothing, and the next shorter prefix is tried.
#pragma once

#include <array>
#include <cstdint>
#include <initializer_list>
#include <optional>
#include <span>
#include <string_view>
#include <vector>

#include "base/cursor.h"
#include "model/events.h"
#include "parsers/format_parser.h"
#include "parsers/unified/lead.h"

namespace gctail::unified {

struct Run;

// One message, after its decorations, its "GC(12) " and generational ZGC's "y: ".
struct Line {
  Line(Lead& line_lead, EventSink& event_sink) : lead(line_lead), at(lead.at), prefix(lead.prefix), sink(event_sink) {}

  Lead& lead;
  const Stamp& at;
  const Prefix& prefix;
  EventSink& sink;
  std::string_view message;  // without its indentation
  std::size_t indent = 0;
  std::optional<Generation> generation;
  bool of_minor_cycle = false;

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
    std::uint16_t number = 0;
    // The longer rules that this one's prefix begins go on with bytes in this range.
    char lowest_sequel = 0;
    char highest_sequel = 0;

    // Whether this is surely the rule with the longest prefix of the message.
    [[gnu::always_inline]] bool is_longest_for(std::string_view message) const {
      if (!starts_with(message, rule.prefix)) return false;
      if (highest_sequel == 0) return true;
      const char sequel = Cursor(message).peek(rule.prefix.size());
      return sequel > highest_sequel || sequel < lowest_sequel;
    }
  };

  RuleIndex(std::initializer_list<Rules> subjects, std::span<const std::string_view> ignored);
  RuleIndex(const RuleIndex&) = delete;
  RuleIndex& operator=(const RuleIndex&) = delete;

  // The rule with the longest prefix of `message`, or null.
  const Entry* find(std::string_view message) const {
    const Node* node = nodes_.data();
    if (message.size() >= sizeof(Shortcut::head)) {
      const auto head = unit_at<std::uint32_t>(&message.front());
      const Shortcut& shortcut = shortcuts_[slot_of(head)];
      if (shortcut.head == head) node += shortcut.node;
    }
    while (node->position < message.size()) {
      const auto branch = static_cast<std::uint8_t>(message[node->position] - node->lowest);
      if (branch >= node->branches || nodes_[node->first_child + branch].position == kNoNode) break;
      node = &nodes_[node->first_child + branch];
    }
    const Entry* entry = node->entry;
    while (entry != nullptr && !starts_with(message, entry->rule.prefix)) entry = entry->shorter;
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

  static std::size_t slot_of(std::uint32_t head) { return head * 0x9E3779B1 >> (32 - kShortcutBits); }

  void add_shortcut(std::string_view prefix);
  Node make_node(std::span<Entry> entries, const Entry* shorter);

  std::vector<Entry> entries_;
  std::vector<Node> nodes_;
  std::array<Shortcut, 1 << kShortcutBits> shortcuts_{};
};

// All subjects' rules.
const RuleIndex& rule_index();

// Each collection repeats the lines of the last in their order, so the rule that last came after the same two is tried
// before the trie, whose steps each wait for the one before. This is a cache.
class RuleSequence {
 public:
  [[gnu::always_inline]] const RuleIndex::Entry* find(std::string_view message) {
    const RuleIndex::Entry*& next = next_[slot_];
    if (next == nullptr || !next->is_longest_for(message)) {
      next = search(message);
      if (next == nullptr) return nullptr;
    }
    slot_ = (last_number_ * 11 + next->number) % next_.size();
    last_number_ = next->number;
    return next;
  }

 private:
  static const RuleIndex::Entry* search(std::string_view message);

  std::array<const RuleIndex::Entry*, 128> next_{};
  std::size_t slot_ = 0;
  std::size_t last_number_ = 0;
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
