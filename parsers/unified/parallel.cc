// Reads the Parallel collector's lines. A young collection and the full one that follows it are two pauses.
//
//   GC(7) Marking Phase 6.012ms
//   GC(7) ParOldGen: 36331K->26939K(44032K)
#include "parsers/unified/run.h"
#include "parsers/unified/sub_phases.h"

namespace gctail::unified {
namespace {

Outcome phase(UnifiedRun& run, UnifiedLine& line) {
  const Outcome outcome = full_collection_phase(run, line);
  if (outcome == Outcome::parsed) identify(run, line, Collector::parallel);
  return outcome;
}

Outcome overhead_limit(UnifiedRun& run, UnifiedLine& line) {
  fail(run, line, FailureType::overhead_limit);
  return Outcome::parsed;
}

constexpr MessageRule kParallelRules[] = {
    {"PSYoungGen: ", generation<Collector::parallel, Area::young>},
    {"ParOldGen: ", generation<Collector::parallel, Area::old>},
    {"PSOldGen: ", generation<Collector::parallel, Area::old>},
    {"Marking Phase", phase},
    {"Summary Phase", phase},
    {"Adjust Roots", phase},
    {"Forward", phase},
    {"Adjust Pointers", phase},
    {"Compaction Phase", phase},
    {"Post Compact", phase},
    {"GC is exceeding overhead limit", overhead_limit, Needs::context},
    {"GC Overhead Limit exceeded", overhead_limit, Needs::context},  // G1 says it in these words.
};

}  // namespace

MessageRules parallel_rules() { return kParallelRules; }

}  // namespace gctail::unified
