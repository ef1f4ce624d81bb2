#include "parsers/unified/unified_parser.h"

#include "parsers/unified/noise.h"
#include "parsers/unified/rules.h"
#include "parsers/unified/sub_phases.h"

namespace gctail::unified {
namespace {

constexpr std::int64_t kMaxForeignMessageLines = 64;
constexpr std::string_view kDropNotice = " messages dropped due to async logging";

// A new collector or subject is one more entry.
const RuleIndex& rule_index() {
  static const RuleIndex index(
      {header_rules(), pause_rules(), concurrent_rules(), space_rules(), sub_phase_rules(), tenuring_rules(),
       reference_rules(), safepoint_rules(), serial_rules(), parallel_rules(), cms_rules(), g1_rules(), zgc_rules(),
       zgc_memory_rules(), shenandoah_rules(), epsilon_rules()},
      ignored_prefixes());
  return index;
}

// Takes "GC(12) y:   " off a message.
void read_lead(std::string_view message, Line& line) {
  Cursor cursor(message);
  if (Cursor next = cursor; next.eat("GC(")) {
    const auto id = next.integer();
    if (id && next.eat(')') && (next.eat(' ') || next.done())) {
      line.at.gc_id = id;
      cursor = next;
    }
  }
  if (const char letter = cursor.peek(); cursor.peek(1) == ':' && line.at.gc_id) {
    if (letter == 'y' || letter == 'Y') line.generation = Generation::young;
    if (letter == 'O') line.generation = Generation::old;
    line.of_minor_cycle = letter == 'y';
    if (line.generation) cursor.advance(3);
  }
  const std::size_t indented = cursor.left();
  cursor.skip_spaces();
  line.indent = indented - cursor.left();
  line.message = cursor.rest();
}

class Discard final : public SinkFor<Discard> {
 public:
  template <class Event>
  void handle(const Event& /*event*/) {}
};

}  // namespace

bool UnifiedParser::claims(std::string_view text) {
  Prefix prefix;
  if (text.starts_with('[') && !Decorations{}.read(text, prefix)) return false;
  if (prefix.topic != Topic::untagged) return prefix.topic == Topic::gc;

  Discard sink;
  Line line{.prefix = prefix, .sink = sink};
  read_lead(text.substr(prefix.size), line);
  if (!line.at.gc_id && rule_index().find(line.message) == nullptr) return false;
  const Outcome outcome = UnifiedParser{}.parse(text, sink);
  return outcome == Outcome::parsed || (outcome == Outcome::ignored && line.at.gc_id);
}

Outcome UnifiedParser::parse(std::string_view text, EventSink& sink) {
  Prefix prefix;
  if (!decorations_.read(text, prefix)) return Outcome::foreign;
  if (prefix.topic == Topic::other) {
    // Warnings are on by default, so they turn up decorated even in a log that is not.
    if (!undecorated_) foreign_lines_left_ = kMaxForeignMessageLines;
    return Outcome::foreign;
  }
  if (prefix.size != 0) {
    foreign_lines_left_ = 0;
  } else if (foreign_lines_left_ > 0) {
    --foreign_lines_left_;
    return Outcome::foreign;
  }
  if (prefix.tags.starts_with(kStatisticsTags)) return Outcome::ignored;

  Line line{.prefix = prefix, .sink = sink};
  read_lead(text.substr(prefix.size), line);
  return prefix.topic == Topic::blank ? read_unlisted(text, line, true) : dispatch(text, line);
}

Outcome UnifiedParser::dispatch(std::string_view text, Line& line) {
  const bool numbered = line.at.gc_id.has_value();
  const bool in_context = numbered || line.prefix.distinctive || undecorated_;
  const RuleIndex::Entry* entry = rule_index().find(line.message);
  if (numbered) {
    undecorated_ = !line.prefix.distinctive;
    if (entry == nullptr || entry->rule.read != nullptr) stamp(text, line, true);
    run_.stage = Stage::working;
    run_.ids.see(line.gc_id(), line.sink);
  }

  bool looks_like_an_event = false;
  for (; entry != nullptr; entry = entry->shorter) {
    const Rule& rule = entry->rule;
    if (rule.needs == Needs::gc_id ? !numbered : rule.needs == Needs::context && !in_context) continue;
    if (rule.read == nullptr) return Outcome::ignored;
    const bool unmistakable = rule.needs == Needs::nothing;
    if (!numbered) stamp(text, line, unmistakable || line.prefix.topic == Topic::gc);
    line.name = rule.prefix;
    line.rest = Cursor(line.message.substr(rule.prefix.size()));
    const Outcome outcome = rule.read(run_, line);
    if (outcome == Outcome::parsed && unmistakable) undecorated_ = !line.prefix.distinctive;
    if (outcome != Outcome::unrecognised) return outcome;
    looks_like_an_event |= unmistakable && in_context;
  }
  const Outcome outcome = read_unlisted(text, line, in_context);
  return outcome == Outcome::foreign && looks_like_an_event ? Outcome::unrecognised : outcome;
}

// `follow`: the line is surely the JVM's, so its clock can show a restart.
void UnifiedParser::stamp(std::string_view text, Line& line, bool follow) {
  if (line.prefix.size == 0) return;
  const Head& head = decorations_.head(text);
  line.at.time = head.time;
  line.at.uptime = head.lone_nanos && run_.nanos_are_uptime ? head.lone_nanos : head.uptime;
  line.lone_id = head.lone_id;
  line.uptime_is_ambiguous = head.lone_nanos.has_value();
  if (follow) follow_clock(run_, line, head);
}

// A line that begins with a name or a number of its own, or is not known.
Outcome UnifiedParser::read_unlisted(std::string_view text, Line& line, bool in_context) {
  if (line.at.gc_id && line.prefix.topic != Topic::blank && read_timed_part(line)) return Outcome::parsed;
  if (in_context && line.message.ends_with(kDropNotice)) {
    if (const auto count = Cursor(line.message).integer()) {
      stamp(text, line, false);
      drop_open_records(run_, line.sink);
      run_.ids.excuse();
      line.sink.on(Loss{line.at, LossReason::async_dropped, *count});
      return Outcome::parsed;
    }
  }
  if (line.prefix.topic == Topic::blank || (line.prefix.topic == Topic::untagged && !line.at.gc_id)) {
    return Outcome::foreign;
  }
  return carries_no_event(line, run_.verbose) ? Outcome::ignored : Outcome::unrecognised;
}

void UnifiedParser::flush(EventSink& sink) { unified::flush(run_, sink); }

void UnifiedParser::cross(Seam seam, EventSink& sink) {
  if (seam == Seam::gap) drop_open_records(run_, sink);
  run_.ids.cross(seam);
}

}  // namespace gctail::unified
