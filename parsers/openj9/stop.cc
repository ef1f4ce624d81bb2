#include "parsers/openj9/stop.h"

#include <algorithm>

namespace gctail::openj9 {
namespace {

Cause allocation_failure() { return Cause::find_or_other("Allocation Failure"); }

Nanos capped_sum(Nanos a, Nanos b) { return std::min(saturating_add(a, b), kMaxQuantity); }

}  // namespace

void Stop::fail_allocation() {
  if (!cause) cause = allocation_failure();
}

void Stop::request(std::string_view reason) {
  requested = true;
  // Whatever its reason, somebody asked for it: it must not count as memory pressure.
  cause = Cause::find(reason).value_or(Cause::find_or_other("requested"));
}

void Stop::percolate(std::string_view reason) {
  percolated = true;
  if (reason == "concurrent mark exhausted") finishes_cycle = true;
  if (reason == "Unloading of classes requested") cause = Cause::find_or_other(reason);
}

void Stop::collect_globally() {
  global_again = global;
  global = true;
}

void Stop::note_heap(const Usage& usage) {
  if (!heap.before) heap.before = usage.before;
  if (!usage.after) return;
  heap.after = usage.after;
  heap.committed = usage.committed;
}

void Stop::add_cpu(Nanos user, Nanos sys, Nanos real) {
  cpu_user = capped_sum(cpu_user, user);
  cpu_sys = capped_sum(cpu_sys, sys);
  cpu_real = capped_sum(cpu_real.value_or(0), real);
}

void Stop::fail(FailureType type, const Stamp& at, EventSink& sink) {
  if (!failure) failure = type;
  sink.on(Failure{.at = at, .type = type});
}

PauseKind Stop::kind() const {
  if (!global) return young ? PauseKind::young : PauseKind::cycle;
  if (global_again || requested) return PauseKind::full;
  // A stop repeats a failed allocation or a request at its end. If its start was not seen and it has neither, it must
  // be the final phase of a concurrent mark.
  return finishes_cycle || (!announced && !cause) ? PauseKind::cycle : PauseKind::full;
}

std::optional<PauseType> Stop::type(PauseKind of_kind) const {
  if (of_kind == PauseKind::full) return percolated ? PauseType::find("Percolate") : std::nullopt;
  if (finishes_cycle || finishes_scavenge) return PauseType::find("Concurrent End");
  if (marks) return PauseType::find("Global Mark Increment");
  if (starts_cycle) return PauseType::find("Concurrent Start");
  return announced && !young && !global ? PauseType::find("No Collection") : std::nullopt;
}

void Stop::finish(Pause pause, Nanos stopped, EventSink& sink) {
  pause.kind = kind();
  if (pause.kind == PauseKind::full && overtakes_cycle && cause == allocation_failure()) {
    fail(FailureType::concurrent_mode, pause.at, sink);
  }
  if (global && unsatisfied) fail(FailureType::out_of_memory, pause.at, sink);
  if (!cause && !young && (starts_cycle || finishes_cycle)) cause = Cause::find("Concurrent Kickoff");
  pause.type = type(pause.kind);
  pause.cause = cause;
  pause.failure = failure;
  pause.heap = heap;
  sink.on(pause);
  if (cpu_real) sink.on(Cpu{.at = pause.at, .user = cpu_user, .sys = cpu_sys, .real = *cpu_real});
  sink.on(Safepoint{.at = pause.at, .for_gc = true, .duration = stopped, .reach = reach});
  *this = {};
}

}  // namespace gctail::openj9
