#include "parsers/legacy/scanner.h"

#include <algorithm>

#include "parsers/legacy/brackets.h"
#include "parsers/legacy/header.h"
#include "parsers/legacy/prefix_table.h"
#include "parsers/legacy/run.h"
#include "parsers/legacy/tenuring.h"
#include "parsers/legacy/tokens.h"

namespace gctail::legacy {
namespace {

template <bool After>
void heap_summary(Line& line) {
  line.run.summary.after = After;
  line.known();
}

void overhead_limit(Line& line) {
  fail(line, FailureType::overhead_limit);
  line.understood();
}

// JDK 1.3 on Solaris: "eden 300K->0K survivor 0K->20K tenured 0K->40K"
template <Area Part>
void inline_area(Line& line) {
  if (line.run.record.open) read_sizes(line.rest, line.run.record.memory.areas[Part]);
}

struct Message {
  std::string_view prefix;
  void (*read)(Line&) = nullptr;
};
constexpr Message kMessageRows[] = {
    {"Total time for which application threads were stopped: ", read_stopped_time},
    {"Application time: ", read_application_time},
    {"Desired survivor size ", read_tenuring_threshold},
    {"- age", read_age},
    {"{Heap before ", heap_summary<false>},
    {"Heap before GC invocations", heap_summary<false>},
    {"Heap after GC invocations", heap_summary<true>},
    {"Heap after gc invocations", heap_summary<true>},
    {"region size ", read_region_summary},
    {"Metaspace  ", read_metaspace_summary},
    {"GC time is exceeding GCTimeLimit", overhead_limit},
    {"CommandLine flags:", read_flags},
};
constexpr PrefixTable kMessages{kMessageRows};

constexpr Message kAreaRows[] = {
    {"eden ", inline_area<Area::eden>},   {"survivor ", inline_area<Area::survivor>},
    {"new ", inline_area<Area::young>},   {"permanent ", inline_area<Area::metaspace>},
    {"tenured ", inline_area<Area::old>},
};
constexpr PrefixTable kAreas{kAreaRows};

bool read_from(const auto& table, Line& line) {
  const Message* const message = table.find(line.rest.rest());
  if (message == nullptr) return false;
  line.rest.advance(message->prefix.size());
  message->read(line);
  return true;
}

// A time within an unknown bracket must not close a known one.
void pass_unknown_bracket(Line& line) {
  Cursor& rest = line.rest;
  // The first G1 ends its details with "[ 53M->41M(103M)]".
  if (Usage heap; line.run.record.pause_due && rest.eat(' ') && read_sizes(rest, heap)) {
    line.understood();
    return take_g1_heap(line, heap);
  }
  const std::string_view text = rest.rest();
  const std::string_view own = text.substr(0, text.find('['));
  const std::size_t end = own.find(']');
  if (end == std::string_view::npos) return;
  const std::size_t comma = own.rfind(", ", end);
  const bool timed =
      comma != std::string_view::npos && is_digit(own[comma + 2]) && own.substr(0, end).ends_with(" secs");
  // Within a pause it is one more part. Outside, it may be a pause.
  if (timed && !line.run.record.open && is_upper(rest.peek())) line.puzzled();
  rest.advance(end + 1);
}

// After a comma: " 0.0042 secs]", " 0.412 ms]" or " 12 refs".
[[gnu::flatten]] void read_after_comma(Line& line) {
  Cursor next = look_ahead(line.rest);
  if (!next.eat(' ') || !is_digit(next.peek())) return;
  if (Cursor whole = look_ahead(next); whole.peek(1) != '.') {
    if (const auto count = whole.integer(); whole.peek() == ' ' || !count) {
      if (!count || !whole.eat(" refs")) return;
      catch_up(line.rest, whole);
      return take_reference_count(line, *count);
    }
  }
  Nanos duration = 0;
  if (!read_decimal<7, kSecond>(next, duration)) return;
  if (!next.eat(" secs]")) {
    if (line.run.collector != Collector::shenandoah || !next.eat(" ms]")) return;
    duration /= kSecond / kMillisecond;
  }
  catch_up(line.rest, next);
  take_time(line, duration);
}

// True for a stamp, which belongs to the next token.
bool read_figure(Line& line) {
  Cursor& rest = line.rest;
  std::size_t digits = 0;
  while (is_digit(rest.peek(digits))) ++digits;
  if (rest.peek(digits) != 'K' && line.run.stamps.read(rest, line.at)) return true;
  if (Usage sizes; read_sizes(rest, sizes)) {
    take_sizes(line, sizes, false);
    return false;
  }
  rest.advance(std::max<std::size_t>(digits, 1));
  // An uptime whose colon is still to come has three decimals; further digits are another thread's stamp.
  if (rest.peek() == '.' && is_digit(rest.peek(1)) && is_digit(rest.peek(2)) && is_digit(rest.peek(3))) rest.advance(4);
  return false;
}

void read_after_colon(Line& line) {
  line.rest.skip_spaces();
  if (Usage sizes; read_sizes(line.rest, sizes)) take_sizes(line, sizes, true);
}

// Exactly two dashes: the collection could not move all that was alive.
void read_dashes(Line& line) {
  std::size_t count = 0;
  while (line.rest.eat('-')) ++count;
  const char next = line.rest.peek();
  if (count != 2 || !line.run.record.open || (next != ' ' && next != '[' && next != ',' && next != '\0')) return;
  const bool of_g1 = line.run.record.dialect == Dialect::g1;
  if (!of_g1) presume(line, Collector::parallel);
  fail(line, of_g1 ? FailureType::evacuation : FailureType::promotion);
}

// JDK 1.3 on Solaris: "<System.gc()>"
void read_angled_cause(Line& line) {
  constexpr std::size_t kLongest = 48;
  const std::string_view text = line.rest.rest().substr(0, kLongest);
  const auto cause = Cause::find(text.substr(0, text.find('>')));
  if (cause && line.run.record.open) line.run.record.pause.cause = cause;
}

void read_word(Line& line) {
  if (read_from(kMessages, line) || (!line.leading && read_from(kAreas, line))) return;
  do {
    line.rest.advance(1);
  } while (is_lower(line.rest.peek()) || line.rest.peek() == '_');
}

void read_token(Line& line, char first) {
  Cursor& rest = line.rest;
  if (first == '-' && rest.peek(1) == '-') return read_dashes(line);
  if (is_upper(first) || is_lower(first) || first == '{') return read_word(line);
  rest.advance(1);
  switch (first) {
    case '[':
      if (!read_bracket(line)) pass_unknown_bracket(line);
      break;
    case ',': read_after_comma(line); break;
    case ':': read_after_colon(line); break;
    case '(': read_remark(line); break;
    case '<': read_angled_cause(line); break;
    default: break;
  }
}

}  // namespace

void scan(Line& line) {
  Cursor& rest = line.rest;
  for (rest.skip_spaces(); !rest.done(); rest.skip_spaces()) {
    const char first = rest.peek();
    if (!is_digit(first) && first != '#') {
      read_token(line, first);
    } else if (read_figure(line)) {
      line.stamped = true;
      continue;
    }
    line.leading = false;
    // A lone colon is the rest of another thread's stamp.
    if (!line.stamped || first == ':') continue;
    line.stamped = false;
    line.at = {};
  }
}

bool read_message(Line& line) { return read_from(kMessages, line); }

bool may_hold_tokens(std::string_view text) {
  if (text.ends_with(" seconds") || text.find(']') != std::string_view::npos) return true;
  // An address range opens with "[0x" and closes with ")".
  const std::size_t bracket = text.rfind('[');
  return bracket != std::string_view::npos && bracket + 1 < text.size() && is_upper(text[bracket + 1]);
}

}  // namespace gctail::legacy
