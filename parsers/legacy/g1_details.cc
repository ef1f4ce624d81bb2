// Reads the timed parts of a G1 pause, and how its workers shared them. These are most of a G1 log's bytes.
#include <algorithm>

#include "parsers/legacy/g1.h"
#include "parsers/legacy/run.h"
#include "parsers/legacy/tokens.h"
#include "parsers/scan_pattern.h"

namespace gctail::legacy {
namespace {

constexpr std::size_t kTopIndent = 3;
constexpr std::size_t kLongestName = 48;
constexpr std::string_view kTimeUnit = " (ms)";
constexpr std::int64_t kThousandths = 1000;

// Returns nanoseconds, or thousandths of an item.
Optional<std::int64_t> read_amount(Cursor& rest, bool counts_items) {
  rest.skip_spaces();
  return rest.decimal(counts_items ? kThousandths : kMillisecond);
}

// "Min: 0.4, Avg: 0.5, Max: 0.6, Diff: 0.2, Sum: 1.0]". Older JDKs begin with the sum or the average.
bool read_summary(Cursor& rest, WorkerSummary& summary) {
  const auto read = [&](std::string_view label, Optional<std::int64_t>& field) {
    const auto amount = rest.eat(label) ? read_amount(rest, summary.counts_items) : std::nullopt;
    if (!amount) return;
    field = amount;
    rest.eat(", ");
  };
  read("Sum:", summary.sum);
  read("Avg:", summary.average);
  read("Min:", summary.min);
  read("Avg:", summary.average);
  read("Max:", summary.max);
  read("Diff:", summary.diff);
  read("Sum:", summary.sum);
  return summary.min && rest.eat(']');
}

// Reads "0.4  0.6", which ends in "]" if no summary follows.
bool read_list(LegacyLine& line, WorkerSummary& summary) {
  std::int64_t workers = 0;
  std::int64_t sum = 0;
  while (const auto amount = read_amount(line.rest, summary.counts_items)) {
    const std::int64_t figure = *amount;
    ++workers;
    sum = std::min(sum + figure, kMaxQuantity);
    summary.min = std::min(summary.min.value_or(figure), figure);
    summary.max = std::max(summary.max.value_or(figure), figure);
  }
  if (workers == 0) return false;
  if (!line.rest.eat(']')) {
    line.run.g1.list = G1Lines::WorkerList{summary.phase, summary.counts_items, workers};
    return false;
  }
  summary.workers = workers;
  summary.average = sum / workers;
  summary.diff = *summary.max - *summary.min;
  // The workers' starts and ends are moments, so their sum means nothing.
  const std::string_view name = summary.phase.name();
  if (name != "worker_start" && name != "worker_end") summary.sum = sum;
  return true;
}

// "3.9 ms]" or "3.9 ms, GC Workers: 4]"
bool read_part(LegacyLine& line, Phase phase, bool nested) {
  Cursor rest = line.rest;
  const auto duration = read_amount(rest, false);
  if (!duration || !rest.eat(" ms")) return false;
  const Stamp& at = line.run.record.pause.at;
  line.sink.on(SubPhase{at, phase, *duration, nested});
  if (const auto workers = rest.eat(", GC Workers: ") ? rest.integer() : std::nullopt) {
    line.sink.on(Workers{.at = at, .task = phase, .used = *workers});
  }
  rest.eat(']');
  line.rest = rest;
  return true;
}

void read_any_detail(LegacyLine& line, Phase phase, bool timed, bool nested) {
  line.rest.skip_spaces();
  const bool summarised = is_upper(line.rest.peek());
  if (!timed && !summarised && read_part(line, phase, nested)) return;
  WorkerSummary summary{.at = line.run.record.pause.at, .phase = phase, .counts_items = !timed};
  if (summarised ? read_summary(line.rest, summary) : read_list(line, summary)) line.sink.on(summary);
}

// Reads the forms that JDK 8 prints.
bool read_usual_detail(LegacyLine& line, Phase phase, bool timed, bool nested) {
  Cursor rest = line.rest;
  const Stamp& at = line.run.record.pause.at;
  if (timed) {
    const auto [found, min, average, max, diff] = match<" Min: {ms.1}, Avg: {ms.1}, Max: {ms.1}, Diff: {ms.1}">(rest);
    if (!found) return false;
    const auto [summed, sum] = match<", Sum: {ms.1}]">(rest);
    if (!summed && !rest.eat(']')) return false;
    line.sink.on(
        WorkerSummary{at, phase, false, min, average, max, diff, summed ? Optional<Nanos>(sum) : std::nullopt, {}});
  } else if (const auto [is_part, duration] = match<" {ms.1} ms]">(rest); is_part) {
    line.sink.on(SubPhase{at, phase, duration, nested});
  } else {
    const auto [found, min, average, max, diff, sum] = match<" Min: {}, Avg: {n.1}, Max: {}, Diff: {}, Sum: {}]">(rest);
    if (!found || std::max({min, max, diff, sum}) >= kMaxQuantity / kThousandths) return false;
    line.sink.on(WorkerSummary{
        at, phase, true, min * kThousandths, average, max * kThousandths, diff * kThousandths, sum * kThousandths, {}});
  }
  line.rest = rest;
  return true;
}

}  // namespace

bool read_g1_detail(LegacyLine& line, std::size_t indent) {
  Cursor rest = line.rest;
  std::string_view name = rest.up_to(':');
  if (name.empty() || name.size() >= kLongestName || !rest.eat(':')) return false;
  if (name.back() == ' ') name.remove_suffix(1);
  const bool timed = ends_with(name, kTimeUnit);
  if (timed) name.remove_suffix(kTimeUnit.size());
  const auto known = Phase::find(name);
  if (!known && !(line.run.record.pause_due && (timed || rest.rest().ends_with(" ms]")))) return false;

  const Phase phase = known.value_or(Phase{});
  line.rest = rest;
  line.mark_parsed();
  line.run.g1.list.reset();
  if (line.run.record.orphan) adopt_orphan(line);
  const bool nested = indent > kTopIndent;
  if (!read_usual_detail(line, phase, timed, nested)) read_any_detail(line, phase, timed, nested);
  return true;
}

void read_g1_worker_summary(LegacyLine& line) {
  const std::optional<G1Lines::WorkerList> list = line.run.g1.list;
  line.run.g1.list.reset();
  line.mark_ignored();
  if (!list) return;
  WorkerSummary summary{.at = line.run.record.pause.at,
                        .phase = list->phase,
                        .counts_items = list->counts_items,
                        .workers = list->workers};
  if (!read_summary(line.rest, summary)) return;
  line.mark_parsed();
  line.sink.on(summary);
}

}  // namespace gctail::legacy
