// Phases as OpenJ9, IBM's older JVMs and JRockit spell them.
#include "model/phases.h"

namespace gctail {
namespace {

constexpr TermRow kIbmPhases[] = {
    // Operations in a pause
    {"scavenge", "scavenge"},
    {"copy forward", "copy_forward"},
    {"mark", "mark"},
    {"global mark", "mark"},
    {"mark increment", "mark_increment"},
    {"sweep", "sweep"},
    {"compact", "compact"},
    {"classunload", "class_unloading"},
    {"rs-scan", "scan_rs"},
    {"card-cleaning", "card_cleaning"},
    {"tracing", "complete_tracing"},
    // Concurrent work, which these logs describe and do not name
    {"concurrent cycle", "concurrent_cycle"},
    {"concurrent mark", "concurrent_mark"},
    {"concurrent scavenge", "concurrent_scavenge"},
    // JRockit
    {"OC:ConcurrentMark", "concurrent_mark"},
    {"OC:ConcurrentPreclean", "concurrent_preclean"},
    {"OC:ConcurrentSweep1", "concurrent_sweep"},
    {"OC:ConcurrentSweep2", "concurrent_sweep"},
};

}  // namespace

std::span<const TermRow> ibm_phase_rows() { return kIbmPhases; }

}  // namespace gctail
