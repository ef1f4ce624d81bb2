// Reads every stop of all threads, for GC or not. Up to JDK 12, a stop has two lines:
//
//   Entering safepoint region: G1CollectForAllocation
//   Total time for which application threads were stopped: 0.0043200 seconds, Stopping threads took: 0.0000187 seconds
//
// Later JDKs write one line, with more fields in each release:
//
//   Safepoint "G1CollectFull", Time since last: 669043 ns, Reaching safepoint: 31849 ns, At safepoint: ..., Total: ...
#include <array>

#include "parsers/unified/message_tail.h"
#include "parsers/unified/run.h"

namespace gctail::unified {
namespace {

struct Owner {
  std::string_view prefix;  // The operation's name begins with this.
  Collector collector;
};
constexpr Owner kOwners[] = {
    {"g1_", Collector::g1},   {"z_", Collector::zgc},         {"shenandoah_", Collector::shenandoah},
    {"cms_", Collector::cms}, {"serial_", Collector::serial}, {"parallel_", Collector::parallel},
};

void begin(UnifiedRun& run, const UnifiedLine& line, Operation operation) {
  run.stage = RunStage::working;
  const std::string_view name = operation.name();
  // The JVM stops to run the command of -XX:OnOutOfMemoryError.
  if (name == "report_java_out_of_memory") fail(run, line, FailureType::out_of_memory);
  if (run.collector != Collector::unknown || !is_collection(operation)) return;
  for (const Owner& owner : kOwners) {
    if (name.starts_with(owner.prefix)) identify(run, line, owner.collector);
  }
}

void end(UnifiedRun& run, const UnifiedLine& line, std::optional<Operation> operation, Nanos duration,
         Optional<Nanos> reach) {
  close_pauses(run, line.sink);
  const bool known = operation && *operation != Operation{};
  const Safepoint event{line.at, operation, known ? is_collection(*operation) : run.safepoints.saw_pause, duration,
                        reach};
  run.safepoints = {};
  if (run.collector == Collector::zgc && event.for_gc) stand_in_for_pause(run, event, line.sink);
  line.sink.on(event);
}

Outcome entering(UnifiedRun& run, UnifiedLine& line) {
  const std::string_view rest = line.rest.rest();
  const Operation operation = Operation::find_or_other(rest.substr(0, rest.find(' ')));
  close_pauses(run, line.sink);
  begin(run, line, operation);
  run.safepoints = {.entered = operation};
  // Without the tag `start`, this is the only sign of a pause that is running.
  run.pauses.at_gc_safepoint = is_collection(operation);
  return Outcome::parsed;
}

Outcome stopped(UnifiedRun& run, UnifiedLine& line) {
  const auto duration = line.rest.duration();
  if (!duration) return Outcome::unrecognised;
  const auto reach = line.rest.eat(", Stopping threads took: ") ? line.rest.duration() : std::nullopt;
  run.stage = RunStage::working;
  end(run, line, run.safepoints.entered, *duration, reach);
  return Outcome::parsed;
}

Outcome safepoint(UnifiedRun& run, UnifiedLine& line) {
  const auto name = line.rest.until('"');
  Optional<Nanos> reach;
  Optional<Nanos> total;
  while (name && !total && line.rest.until(',')) {
    if (line.rest.eat(" Reaching safepoint: ")) reach = line.rest.duration();
    if (line.rest.eat(" Total: ")) total = line.rest.duration();
  }
  if (!total) return Outcome::unrecognised;
  const Operation operation = Operation::find_or_other(*name);
  begin(run, line, operation);
  end(run, line, operation, *total, reach);
  return Outcome::parsed;
}

Outcome application_time(UnifiedRun& /*run*/, UnifiedLine& line) {
  const auto duration = line.rest.duration();
  if (!duration) return Outcome::unrecognised;
  const std::array<Detail::Field, 1> values{{{"duration", Detail::Field::Unit::nanos, *duration}}};
  line.sink.on(Detail{line.at, "application_time", values});
  return Outcome::parsed;
}

// JDK 8 prints the last two without any prefix.
constexpr MessageRule kSafepointRules[] = {
    {"Safepoint \"", safepoint, Needs::nothing},
    {"Entering safepoint region: ", entering, Needs::nothing},
    {"Total time for which application threads were stopped: ", stopped, Needs::context},
    {"Application time: ", application_time, Needs::context},
};

}  // namespace

MessageRules safepoint_rules() { return kSafepointRules; }

}  // namespace gctail::unified
