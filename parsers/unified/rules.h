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

#include "model/events.h"
#include "parsers/cursor.h"
#include "parsers/format_parser.h"
#include "parsers/unified/decorations.h"

namespace gctail::unified {

struct Run;

// One message, after its decorations, its "GC(12) " and generational ZGC's "y: ".
struct Line {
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
  Cursor rest{std::string_view{}};  // what follows it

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
    const Entry* shorter = nullptr;  // the longest other rule whose prefix begins this one's
  };

  RuleIndex(std::initializer_list<Rules> subjects, std::span<const std::string_view> ignored);
  RuleIndex(const RuleIndex&) = delete;
  RuleIndex& operator=(const RuleIndex&) = delete;

  // The rule with the longest prefix of `message`, or null.
  const Entry* find(std::string_view message) const {
    const Node* node = nodes_.data();
    while (node->position < message.size()) {
      const std::uint16_t child = node->children[message[node->position] & (kBranches - 1)];
      if (child == 0) break;
      node = &nodes_[child];
    }
    const Entry* entry = node->entry;
    while (entry != nullptr && !message.starts_with(entry->rule.prefix)) entry = entry->shorter;
    return entry;
  }

 private:
  static constexpr std::size_t kBranches = 128;  // prefixes are ASCII

  struct Node {
    const Entry* entry = nullptr;  // the longest rule on the way here
    std::size_t position = 0;
    std::array<std::uint16_t, kBranches> children{};
  };

  std::uint16_t add_node(std::span<Entry> entries, const Entry* shorter);

  std::vector<Entry> entries_;
  std::vector<Node> nodes_;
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
