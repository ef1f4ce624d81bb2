// The timed parts of a G1 pause, and how its workers shared them. These are most of a G1 log's bytes.
#include <algorithm>

#include "parsers/legacy/g1.h"
#include "parsers/legacy/run.h"
#include "parsers/legacy/tokens.h"

namespace gctail::legacy {
namespace {

constexpr std::size_t kTopIndent = 3;
constexpr std::size_t kLongestName = 48;
constexpr std::string_view kTimeUnit = " (ms)";
constexpr std::int64_t kThousandths = 1000;

// Nanoseconds or thousandths of an item.
[[gnu::always_inline]] inline bool read_figure(Cursor& rest, bool counts_items, std::int64_t& figure) {
  rest.eat(' ');
  // Most times are under 10 ms.
  if (const std::string_view text = rest.rest();
      text.size() > 3 && text[1] == '.' && is_digit(text[0]) && is_digit(text[2]) && !is_digit(text[3])) {
    figure = ((text[0] - '0') * 10 + (text[2] - '0')) * (counts_items ? kThousandths / 10 : kMillisecond / 10);
    rest = Cursor(text.substr(3));
    return true;
  }
  rest.skip_spaces();
  return counts_items ? read_decimal<1, kThousandths>(rest, figure) : read_decimal<1, kMillisecond>(rest, figure);
}

// "Min: 0.4, Avg: 0.5, Max: 0.6, Diff: 0.2, Sum: 1.0]". Older JDKs begin with the sum or the average.
bool read_summary(Cursor& cursor, WorkerSummary& summary) {
  Cursor rest = look_ahead(cursor);
  const auto read = [&](std::string_view label, std::optional<std::int64_t>& field) {
    std::int64_t figure = 0;
    if (!rest.eat(label) || !read_figure(rest, summary.counts_items, figure)) return;
    field = figure;
    rest.eat(", ");
  };
  if (rest.peek() != 'M') {
    read("Sum:", summary.sum);
    read("Avg:", summary.average);
  }
  read("Min:", summary.min);
  read("Avg:", summary.average);
  read("Max:", summary.max);
  read("Diff:", summary.diff);
  read("Sum:", summary.sum);
  catch_up(cursor, rest);
  return summary.min && cursor.eat(']');
}

// "0.4  0.6", with "]" where no summary follows.
bool read_list(Line& line, WorkerSummary& summary) {
  std::int64_t workers = 0;
  std::int64_t sum = 0;
  for (std::int64_t figure = 0; read_figure(line.rest, summary.counts_items, figure);) {
    ++workers;
    sum = std::min(sum + figure, kMaxQuantity);
    summary.min = std::min(summary.min.value_or(figure), figure);
    summary.max = std::max(summary.max.value_or(figure), figure);
  }
  if (workers == 0) return false;
  if (!line.rest.eat(']')) {
    line.run.g1.list = G1::WorkerList{summary.phase, summary.counts_items, workers};
    return false;
  }
  summary.workers = workers;
  summary.average = sum / workers;
  summary.diff = *summary.max - *summary.min;
  // When the workers started and ended are moments, which do not add up.
  const std::string_view name = summary.phase.name();
  if (name != "worker_start" && name != "worker_end") summary.sum = sum;
  return true;
}

// "3.9 ms]" or "3.9 ms, GC Workers: 4]"
bool read_part(Line& line, Phase phase, bool nested) {
  Cursor rest = look_ahead(line.rest);
  Nanos duration = 0;
  if (!read_figure(rest, false, duration) || !rest.eat(" ms")) return false;
  const Stamp& at = line.run.record.pause.at;
  line.sink.on(SubPhase{at, phase, duration, nested});
  if (const auto workers = rest.eat(", GC Workers: ") ? rest.integer() : std::nullopt) {
    line.sink.on(Workers{.at = at, .task = phase, .used = *workers});
  }
  rest.eat(']');
  catch_up(line.rest, rest);
  return true;
}

}  // namespace

[[gnu::flatten]] bool read_g1_detail(Line& line, std::size_t indent) {
  const std::string_view text = line.rest.rest().substr(0, kLongestName);
  const std::size_t colon = text.find(':');
  if (colon == std::string_view::npos || colon == 0) return false;
  std::string_view name = text.substr(0, text[colon - 1] == ' ' ? colon - 1 : colon);
  const bool timed = name.ends_with(kTimeUnit);
  if (timed) name.remove_suffix(kTimeUnit.size());
  const auto phase = Phase::find(name);
  const bool may_be_new = line.run.record.pause_due && (timed || line.rest.rest().ends_with(" ms]"));
  if (!phase && !may_be_new) return false;

  line.rest.advance(colon + 1);
  line.rest.skip_spaces();
  line.understood();
  line.run.g1.list.reset();
  if (line.run.record.orphan) adopt_orphan(line);
  const bool summarised = is_upper(line.rest.peek());
  if (!timed && !summarised && read_part(line, phase.value_or(Phase{}), indent > kTopIndent)) return true;
  WorkerSummary summary{.at = line.run.record.pause.at, .phase = phase.value_or(Phase{}), .counts_items = !timed};
  if (summarised ? read_summary(line.rest, summary) : read_list(line, summary)) line.sink.on(summary);
  return true;
}

void read_g1_worker_summary(Line& line) {
  const std::optional<G1::WorkerList> list = line.run.g1.list;
  line.run.g1.list.reset();
  line.known();
  if (!list) return;
  WorkerSummary summary{.at = line.run.record.pause.at,
                        .phase = list->phase,
                        .counts_items = list->counts_items,
                        .workers = list->workers};
  if (!read_summary(line.rest, summary)) return;
  line.understood();
  line.sink.on(summary);
}

}  // namespace gctail::legacy
