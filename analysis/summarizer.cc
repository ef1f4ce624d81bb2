#include "analysis/summarizer.h"

namespace gctail {

Summarizer::Summarizer() {
  totals_.set_bounds({}, {});
  for (const PauseKind kind : values_of<PauseKind>()) figures_.pauses_by_kind[kind] = {};
}

void Summarizer::handle(const Pause& pause) {
  fold_.handle(pause);
  figures_.pauses.add(pause.duration);
  figures_.pauses_by_kind[pause.kind].add(pause.duration);
  figures_.pauses_by_cause[cause_or_type(pause)].add(pause.duration);
  worst_.add(pause, totals_.restarts + 1);
  jvm_.has_estimated_pauses |= pause.estimated;
  jvm_.has_pauses_from_safepoints |= pause.from_safepoint;
}

void Summarizer::handle(const SubPhase& part) {
  fold_.handle(part);
  worst_.add(part);
}

void Summarizer::handle(const Safepoint& safepoint) {
  fold_.handle(safepoint);
  if (!safepoint.for_gc) figures_.other_safepoints.add(safepoint.duration);
}

void Summarizer::handle(const JvmStart& start) {
  keep_identity();
  worst_.end_run();
  fold_.handle(start);
}

AnalysedLog Summarizer::finish() {
  keep_identity();
  AnalysedLog log{diagnose(jvm_), timeline_writer_.timeline()};
  log.diagnosis.whole_log = whole_log_figures();
  return log;
}

// A log may end with the bare header of a run, such as that of `java -version`. That run does not name the JVM.
void Summarizer::keep_identity() {
  const auto& run = totals_.run;
  if (run.logs_pauses || run.has_cycled || identity_.collector == Collector::unknown) identity_ = run.identity;
}

WholeLogFigures Summarizer::whole_log_figures() const {
  WholeLogFigures log = figures_;
  log.restarts = totals_.restarts;
  log.unrecognised_lines = totals_.lost[LossReason::unparsed];
  log.worst_pauses = worst_.longest();
  log.concurrent_time = totals_.concurrent_time;
  for (const auto& [cause, count] : totals_.cycles) log.concurrent_cycles += count;
  for (const FailureType type : values_of<FailureType>()) log.failures[type] = totals_.failures[type];
  if (identity_.collector == Collector::zgc) log.allocation_stalls = {totals_.stalls.count(), totals_.stalls.sum};
  const bool hotspot = identity_.format == Format::unified || identity_.format == Format::legacy;
  log.logs_safepoints = totals_.other_safepoint_time.has_value();
  log.logs_other_safepoints = log.other_safepoints.count() > 0 || (hotspot && log.logs_safepoints);
  for (const auto& [operation, time] : totals_.other_safepoint_time_by_operation) {
    log.other_safepoint_time.emplace_back(operation, time);
  }
  return log;
}

}  // namespace gctail
