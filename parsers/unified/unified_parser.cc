#include "parsers/unified/unified_parser.h"

#include "parsers/unified/noise.h"
#include "parsers/unified/rules.h"
#include "parsers/unified/sub_phases.h"

namespace gctail::unified {
namespace {

constexpr std::int64_t kMaxForeignMessageLines = 64;
constexpr int kMaxFields = 12;
constexpr std::string_view kEndOfPrefix = "] GC(";
// No release adds this many lines at level info, so a log that states no level is then taken to be at debug.
constexpr std::int64_t kUnknownLinesOfADebugLog = 8;
constexpr std::string_view kDropNotice = " messages dropped due to async logging";

// A new collector or subject is one more entry.
[[gnu::noinline]] RuleIndex make_rule_index() {
  return RuleIndex({header_rules(), pause_rules(), concurrent_rules(), space_rules(), sub_phase_rules(),
                    tenuring_rules(), reference_rules(), safepoint_rules(), serial_rules(), parallel_rules(),
                    cms_rules(), g1_rules(), zgc_rules(), zgc_memory_rules(), shenandoah_rules(), epsilon_rules()},
                   ignored_prefixes());
}

const RuleIndex& rule_index() {
  static const RuleIndex index = make_rule_index();
  return index;
}

void read_generation_letter(Cursor& cursor, Line& line) {
  const char letter = cursor.peek();
  if (letter != 'y' && letter != 'Y' && letter != 'O') return;
  line.generation = letter == 'O' ? Generation::old : Generation::young;
  line.of_minor_cycle = letter == 'y';
  cursor.advance(3);
}

// Takes "y:   " off what follows the GC id.
void read_message(Cursor cursor, Line& line) {
  if (line.at.gc_id && cursor.peek(1) == ':') read_generation_letter(cursor, line);
  const std::size_t indented = cursor.left();
  cursor.skip_spaces();
  line.indent = indented - cursor.left();
  line.message = cursor.rest();
}

// Takes "GC(12) y:   " off a message, and gives the size of the "GC(12) ".
std::size_t read_lead(std::string_view message, Line& line) {
  Cursor cursor(message);
  const auto id = cursor.eat("GC(") ? cursor.integer() : std::nullopt;
  if (id && cursor.eat(')') && (cursor.eat(' ') || cursor.done())) {
    line.at.gc_id.emplace(*id);
  } else {
    cursor = Cursor(message);
  }
  read_message(cursor, line);
  return message.size() - cursor.left();
}

}  // namespace

bool UnifiedParser::claims(std::string_view text) {
  Prefix prefix;
  if (text.starts_with('[') && !Decorations{}.read(text, prefix)) return false;
  if (prefix.topic != Topic::untagged) return prefix.topic == Topic::gc;

  Discard sink;
  Line line(prefix, sink);
  read_lead(text.substr(prefix.size), line);
  if (!line.at.gc_id && rule_index().find(line.message) == nullptr) return false;
  const Outcome outcome = UnifiedParser{}.parse(text, sink);
  return outcome == Outcome::parsed || (outcome == Outcome::ignored && line.at.gc_id);
}

// Flattened: the steps that every line takes cost less than the calls between them.
[[gnu::flatten]] Outcome UnifiedParser::parse(std::string_view text, EventSink& sink) {
  if (!known_lead_.fits(text) || !decorations_.fits_layout(text)) return parse_anew(text, sink);
  const Prefix& prefix = known_lead_.prefix_of(text);
  if (prefix.tags.starts_with(kStatisticsTags)) return Outcome::ignored;
  Line line(prefix, sink);
  line.at.gc_id = known_lead_.gc_id();
  read_message(Cursor(text.substr(known_lead_.size())), line);
  return dispatch(text, line);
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

// The application may also be quoting this log, or another JVM's.
bool UnifiedParser::is_news(std::string_view line, std::int64_t gc_id) const {
  constexpr std::int64_t kNear = 8;
  if (run_.stage == Stage::unseen || gc_id - kNear > run_.ids.highest().value_or(0)) return false;
  Decorations decorations;
  Prefix prefix;
  decorations.read(line, prefix);
  const Head& head = decorations.head(line);
  if (head.uptime && head.uptime != run_.uptime) return head.uptime > run_.uptime;
  if (head.time && head.time != run_.time) return head.time > run_.time;
  // One id has several pauses there, and the line that a quote repeats is never the latest.
  const bool pauses_share_ids = run_.collector == Collector::zgc || run_.collector == Collector::shenandoah;
  return gc_id > run_.pauses.highest_ended || (pauses_share_ids && (head.uptime || head.time));
}

Outcome UnifiedParser::parse_whole(std::string_view text, EventSink& sink) {
  known_lead_.forget();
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

  Line line(prefix, sink);
  const std::size_t id_size = read_lead(text.substr(prefix.size), line);
  if (line.at.gc_id) known_lead_.remember(text, prefix, prefix.size + id_size, *line.at.gc_id);
  return prefix.topic == Topic::blank ? read_unlisted(text, line, true) : dispatch(text, line);
}

Outcome UnifiedParser::dispatch(std::string_view text, Line& line) {
  const bool numbered = line.at.gc_id.has_value();
  const bool in_context = numbered || line.prefix.distinctive || undecorated_;
  const RuleIndex::Entry* entry = rules_.find(rule_index(), line.message);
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
    line.phase = entry->phase;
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
  if (head.time) line.at.time.emplace(run_.time.emplace(*head.time));
  if (head.uptime) line.at.uptime.emplace(*head.uptime);
  if (head.lone_id) line.lone_id.emplace(*head.lone_id);
  if (head.lone_nanos) {
    line.uptime_is_ambiguous = true;
    if (run_.nanos_are_uptime) line.at.uptime.emplace(*head.lone_nanos);
  }
  if (follow && (line.at.uptime != run_.uptime || head.pid != run_.pid)) follow_clock(run_, line, head);
}

// A line that begins with a name or a number of its own, or is not known.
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
