#include "analysis/summary.h"

namespace gctail {

std::string_view cause_or_type(const Pause& pause) {
  if (pause.type && (!pause.cause || pause.kind == PauseKind::cycle)) return pause.type->name();
  return pause.cause ? pause.cause->name() : "not_stated";
}

Summarizer::Summarizer() { summary_.totals.set_bounds({}, {}); }

void Summarizer::handle(const Pause& pause) {
  fold_.handle(pause);
  summary_.pauses.add(pause.duration);
  summary_.pauses_by_kind[pause.kind].add(pause.duration);
  summary_.pauses_by_cause[cause_or_type(pause)].add(pause.duration);
  summary_.worst.add(pause, summary_.totals.restarts + 1);
  summary_.has_estimated_pauses |= pause.estimated;
  summary_.has_pauses_from_safepoints |= pause.from_safepoint;
}

void Summarizer::handle(const SubPhase& part) {
  fold_.handle(part);
  summary_.worst.add(part);
}

void Summarizer::handle(const Safepoint& safepoint) {
  fold_.handle(safepoint);
  if (!safepoint.for_gc) summary_.other_safepoints.add(safepoint.duration);
}

void Summarizer::handle(const JvmStart& start) {
  keep_identity();
  summary_.worst.end_run();
  fold_.handle(start);
}

const Summary& Summarizer::finish() {
  keep_identity();
  return summary_;
}

// A log may end with the bare header of a run, such as that of `java -version`.
void Summarizer::keep_identity() {
  const Run& run = summary_.totals.run;
  if (run.logs_pauses || run.has_cycled || summary_.jvm.collector == Collector::unknown) summary_.jvm = run.identity;
}

}  // namespace gctail
