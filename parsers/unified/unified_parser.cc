#include "parsers/unified/unified_parser.h"

#include "parsers/unified/noise.h"
#include "parsers/unified/rules.h"
#include "parsers/unified/sub_phases.h"

namespace gctail::unified {
namespace {

constexpr std::int64_t kMaxForeignMessageLines = 64;
constexpr int kMaxFields = 12;
constexpr std::string_view kEndOfPrefix = "] GC(";
// No JDK release adds this many unknown lines at level info. A log that has them and states no level is at debug.
constexpr std::int64_t kUnknownLinesOfADebugLog = 8;
constexpr std::string_view kDropNotice = " messages dropped due to async logging";

[[gnu::always_inline]] inline void read_generation_letter(Cursor& cursor, Line& line) {
  const char letter = cursor.peek();
  if (letter != 'y' && letter != 'Y' && letter != 'O') return;
  line.generation = letter == 'O' ? Generation::old : Generation::young;
  line.of_minor_cycle = letter == 'y';
  cursor.advance(3);
}

// Takes "y:   " off what follows the lead.
[[gnu::always_inline]] inline void read_message(std::string_view text, std::size_t lead_size, Line& line) {
  Cursor cursor(text);
  cursor.pass(lead_size);
  line.generation = std::optional<Generation>();
  line.of_minor_cycle = false;
  if (cursor.peek(1) == ':' && line.at.gc_id) read_generation_letter(cursor, line);
  const std::size_t indented = cursor.left();
  cursor.skip_spaces();
  line.indent = indented - cursor.left();
  line.message = cursor.rest();
}

[[gnu::always_inline]] inline Outcome apply(const RuleIndex::Entry& entry, Run& run, Line& line) {
  line.name = entry.rule.prefix;
  line.phase = entry.phase;
  line.rest = Cursor(line.message);
  line.rest.pass(entry.rule.prefix.size());
  return entry.rule.read(run, line);
}

[[gnu::always_inline]] inline bool is_statistics(const Prefix& prefix) {
  return starts_with(prefix.tags, kStatisticsTags);
}

}  // namespace

bool UnifiedParser::claims(std::string_view text) {
  LeadReader leads;
  if (!leads.read_anew(text)) return false;
  Discard sink;
  Line line(leads.lead(), sink);
  if (line.prefix.topic != Topic::untagged) return line.prefix.topic == Topic::gc;

  read_message(text, leads.size(), line);
  if (!line.at.gc_id && rule_index().find(line.message) == nullptr) return false;
  const Outcome outcome = UnifiedParser{}.parse(text, sink);
  return outcome == Outcome::parsed || (outcome == Outcome::ignored && line.at.gc_id);
}

[[gnu::always_inline]] inline Outcome UnifiedParser::read_numbered(std::string_view text, Line& line) {
  const RuleIndex::Entry* entry = rules_.find(line.message);
  if (!line.lead.followed) follow_lead(text, line, entry == nullptr || entry->rule.read != nullptr);
  for (; entry != nullptr; entry = entry->shorter) {
    if (entry->rule.read == nullptr) return Outcome::ignored;
    const Outcome outcome = apply(*entry, run_, line);
    if (outcome != Outcome::unrecognised) return outcome;
  }
  return read_unlisted(text, line, true);
}

Stretch UnifiedParser::parse(Lines lines, EventSink& sink) {
  Line line(leads_.lead(), sink);
  return parse_stretch(lines, [&](std::string_view text) __attribute__((always_inline)) {
    if (!leads_.read_again(text)) return parse_anew(text, sink);
    if (is_statistics(line.prefix)) return Outcome::ignored;
    read_message(text, leads_.size(), line);
    return read_numbered(text, line);
  });
}

// The clock of a line that is ignored is not worth decoding.
[[gnu::noinline]] void UnifiedParser::follow_lead(std::string_view text, Line& line, bool with_clock) {
  undecorated_ = !line.prefix.distinctive;
  line.lead.followed = with_clock;
  if (with_clock) stamp(text, line, true);
  run_.stage = RunStage::working;
  run_.ids.see(line.gc_id(), line.sink);
}

[[gnu::noinline]] Outcome UnifiedParser::parse_anew(std::string_view text, EventSink& sink) {
  const Outcome outcome = parse_whole(text, sink);
  return outcome == Outcome::foreign ? parse_end(text, sink) : outcome;
}

// On standard output, the JVM's line follows whatever the application has printed without a line break, which may end
// in a bracket of its own.
Outcome UnifiedParser::parse_end(std::string_view text, EventSink& sink) {
  const std::size_t last = text.rfind(kEndOfPrefix);
  if (last == std::string_view::npos || undecorated_) return Outcome::foreign;
  std::string_view line;
  std::size_t first = text.rfind('[', last);
  for (int fields = 0; fields < kMaxFields && first != std::string_view::npos && first > 0; ++fields) {
    Prefix prefix;
    if (!Decorations{}.read(text.substr(first), prefix) || first + prefix.size != last + 2) break;
    if (prefix.distinctive && prefix.topic != Topic::other) line = text.substr(first);
    first = text[first - 1] == ']' ? text.rfind('[', first - 1) : std::string_view::npos;
  }
  const auto id = Cursor(text.substr(last + kEndOfPrefix.size())).integer();
  return !line.empty() && id && is_news(line, *id) ? parse_whole(line, sink) : Outcome::foreign;
}

// Returns false for a line that is not the next of this run: the application may be quoting this log, or another JVM's.
bool UnifiedParser::is_news(std::string_view line, std::int64_t gc_id) const {
  constexpr std::int64_t kNear = 8;
  if (run_.stage == RunStage::unseen || gc_id - kNear > run_.ids.highest().value_or(0)) return false;
  Decorations decorations;
  Prefix prefix;
  decorations.read(line, prefix);
  const Head& head = decorations.head(line);
  if (head.uptime && head.uptime != run_.uptime) return head.uptime > run_.uptime;
  if (head.time && head.time != run_.time) return head.time > run_.time;
  // ZGC and Shenandoah have several pauses for each id, so there the stamp must do: a quoted line is never the latest.
  const bool pauses_share_ids = run_.collector == Collector::zgc || run_.collector == Collector::shenandoah;
  return gc_id > run_.pauses.highest_ended || (pauses_share_ids && (head.uptime || head.time));
}

Outcome UnifiedParser::parse_whole(std::string_view text, EventSink& sink) {
  if (!leads_.read_anew(text)) return Outcome::foreign;
  Line line(leads_.lead(), sink);
  const Prefix& prefix = line.prefix;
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
  if (is_statistics(prefix)) return Outcome::ignored;

  read_message(text, leads_.size(), line);
  if (prefix.topic == Topic::blank) return read_unlisted(text, line, true);
  if (!line.at.gc_id) return read_unnumbered(text, line);
  return read_numbered(text, line);
}

Outcome UnifiedParser::read_unnumbered(std::string_view text, Line& line) {
  const bool in_context = line.prefix.distinctive || undecorated_;
  bool looks_like_an_event = false;
  for (const RuleIndex::Entry* entry = rules_.find(line.message); entry != nullptr; entry = entry->shorter) {
    const Rule& rule = entry->rule;
    if (rule.needs == Needs::gc_id || (rule.needs == Needs::context && !in_context)) continue;
    if (rule.read == nullptr) return Outcome::ignored;
    const bool unmistakable = rule.needs == Needs::nothing;
    stamp(text, line, unmistakable || line.prefix.topic == Topic::gc);
    const Outcome outcome = apply(*entry, run_, line);
    if (outcome == Outcome::parsed && unmistakable) undecorated_ = !line.prefix.distinctive;
    if (outcome != Outcome::unrecognised) return outcome;
    looks_like_an_event |= unmistakable && in_context;
  }
  const Outcome outcome = read_unlisted(text, line, in_context);
  return outcome == Outcome::foreign && looks_like_an_event ? Outcome::unrecognised : outcome;
}

// `follow` says that the line is surely the JVM's, so its clock can show a restart.
void UnifiedParser::stamp(std::string_view text, Line& line, bool follow) {
  Lead& lead = line.lead;
  if (lead.prefix.size == 0) return;
  const Head& head = leads_.head(text);
  if (head.time) lead.at.time = run_.time = head.time;
  if (head.uptime) lead.at.uptime = head.uptime;
  if (head.lone_id) lead.lone_id = head.lone_id;
  if (head.lone_nanos) {
    lead.uptime_is_ambiguous = true;
    if (run_.nanos_are_uptime) lead.at.uptime = head.lone_nanos;
  }
  if (follow) follow_clock(run_, line, head);
}

// Reads a line that has no rule, because it begins with a name or a number of its own or is not known.
[[gnu::noinline]] Outcome UnifiedParser::read_unlisted(std::string_view text, Line& line, bool in_context) {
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
  if (carries_no_event(line, run_.verbose)) return Outcome::ignored;
  run_.unknown_lines = saturating_add(run_.unknown_lines, 1);
  run_.verbose |= run_.unknown_lines >= kUnknownLinesOfADebugLog;
  return Outcome::unrecognised;
}

void UnifiedParser::flush(EventSink& sink) { unified::flush(run_, sink); }

void UnifiedParser::cross(Seam seam, EventSink& sink) {
  if (seam == Seam::gap) drop_open_records(run_, sink);
  run_.ids.cross(seam);
}

}  // namespace gctail::unified
