// Lists the types of pause. A type is finer than a kind: a pause of the kind `cycle` may have the type `remark`.
#include "model/term.h"

namespace gctail {
namespace {

constexpr TermRow kPauseTypes[] = {
    // G1 and CMS
    {"Normal", "normal"},
    {"Concurrent Start", "concurrent_start"},
    {"Concurrent End", "concurrent_end"},
    {"Prepare Mixed", "prepare_mixed"},
    {"Mixed", "mixed"},
    {"Initial Mark", "initial_mark"},
    {"Remark", "remark"},
    {"Cleanup", "cleanup"},
    // ZGC
    {"Mark Start", "mark_start"},
    {"Mark End", "mark_end"},
    {"Relocate Start", "relocate_start"},
    // Shenandoah
    {"Init Mark", "init_mark"},
    {"Final Mark", "final_mark"},
    {"Final Evac", "final_evac"},
    {"Init Update Refs", "init_update_refs"},
    {"Final Update Refs", "final_update_refs"},
    {"Final Roots", "final_roots"},
    {"Verify Final Roots", "verify_final_roots"},
    {"Init Traversal", "init_traversal"},
    {"Final Traversal", "final_traversal"},
    {"Degenerated GC", "degenerated"},
    // OpenJ9 and IBM
    {"Percolate", "percolate"},
    {"Global Mark Increment", "global_mark_increment"},
    {"Quantum", "quantum"},
    {"No Collection", "no_collection"},
    // JRockit
    {"OC:Initial", "initial_mark"},
    {"OC:Main", "final_mark"},
    {"OC:SweepSwitch", "sweep_switch"},
    {"OC:Cleanup", "cleanup"},
};

}  // namespace

const TermTable& pause_type_table() {
  static const TermTable table{{kPauseTypes}};
  return table;
}

}  // namespace gctail
