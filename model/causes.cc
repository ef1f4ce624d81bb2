// Why a collection ran, grouped by the trigger that a full collection with this cause counts under.
#include "model/term.h"

namespace gctail {
namespace {

constexpr TermRow kPressure[] = {
    {"Allocation Failure", "allocation_failure"},
    {"Ergonomics", "ergonomics"},
    {"GCLocker Initiated GC", "gclocker_initiated_gc"},
    {"G1 Evacuation Pause", "g1_evacuation_pause"},
    {"G1 Humongous Allocation", "g1_humongous_allocation"},
    {"G1 Compaction Pause", "g1_compaction_pause"},
    {"G1 Preventive Collection", "g1_preventive_collection"},
    {"CMS Initial Mark", "cms_initial_mark"},
    {"CMS Final Remark", "cms_final_remark"},
    {"Allocation Rate", "allocation_rate"},
    {"Allocation Stall", "allocation_stall"},
    {"High Usage", "high_usage"},
    {"Warmup", "warmup"},
    {"Proactive", "proactive"},
    {"Timer", "timer"},
};

constexpr TermRow kExplicit[] = {
    {"System.gc()", "system_gc"},
    {"System", "system_gc"},
    {"G1 Periodic Collection", "g1_periodic_collection"},
};

constexpr TermRow kMetadata[] = {
    {"Metadata GC Threshold", "metadata_gc_threshold"},
    {"Metadata GC Clear Soft References", "metadata_gc_clear_soft_references"},
};

constexpr TermRow kTool[] = {
    {"Heap Dump Initiated GC", "heap_dump_initiated_gc"},
    {"Heap Inspection Initiated GC", "heap_inspection_initiated_gc"},
    {"Diagnostic Command", "diagnostic_command"},
};

TermTable::Group group(std::span<const TermRow> rows, Trigger trigger) {
  return {rows, static_cast<std::uint8_t>(trigger)};
}

}  // namespace

const TermTable& cause_table() {
  static const TermTable table{group(kPressure, Trigger::pressure), group(kExplicit, Trigger::explicit_call),
                               group(kMetadata, Trigger::metadata), group(kTool, Trigger::tool)};
  return table;
}

Trigger trigger_of(std::optional<Cause> cause) {
  return cause ? static_cast<Trigger>(cause->term_class()) : Trigger::pressure;
}

}  // namespace gctail
