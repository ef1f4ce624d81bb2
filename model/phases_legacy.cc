// Phases as HotSpot spelled them up to JDK 8, where that differs from unified logging.
#include "model/phases.h"

namespace gctail {
namespace {

constexpr TermRow kLegacyPhases[] = {
    // Any collector's
    {"Class Histogram", "class_histogram"},
    {"Heap Dump", "heap_dump"},
    // Parallel's full collection
    {"pre compact", "pre_compact"},
    {"marking phase", "mark"},
    {"par mark", "par_mark"},
    {"reference processing", "reference_processing"},
    {"summary phase", "summary"},
    {"adjust roots", "adjust_roots"},
    {"compaction phase", "compact"},
    {"compact perm gen", "compact_perm"},
    {"par compact", "par_compact"},
    {"deferred updates", "deferred_updates"},
    {"drain task setup", "drain_task_setup"},
    {"dense prefix task setup", "dense_prefix_task_setup"},
    {"steal task setup", "steal_task_setup"},
    {"post compact", "post_compact"},
    // CMS
    {"Scavenge-Before-Remark", "scavenge"},
    {"grey object rescan", "grey_object_rescan"},
    {"dirty card rescan", "grey_object_rescan"},
    {"root rescan", "root_rescan"},
    {"visit unhandled CLDs", "visit_unhandled_clds"},
    {"dirty klass scan", "dirty_klass_scan"},
    {"weak refs processing", "reference_processing"},
    {"class unloading", "class_unloading"},
    {"scrub symbol table", "scrub_symbol_table"},
    {"scrub string table", "scrub_string_table"},
    {"scrub symbol & string tables", "scrub_symbol_and_string_tables"},
    {"Preclean SoftReferences", "preclean_soft_references"},
    {"Preclean WeakReferences", "preclean_weak_references"},
    {"Preclean FinalReferences", "preclean_final_references"},
    {"Preclean PhantomReferences", "preclean_phantom_references"},
    {"Preclean Cleaners", "preclean_cleaners"},
    // G1's remark
    {"GC ref-proc", "reference_processing"},
    {"Unloading", "class_unloading"},
    {"System Dictionary Unloading", "system_dictionary_unloading"},
    {"Parallel Unloading", "complete_cleaning"},
    {"Deallocate Metadata", "purge_metaspace"},
    // G1's evacuation
    {"Parallel Time", "evacuate"},
    {"Parallel Other", "worker_other"},
    {"SATB Drain Time", "satb_drain"},
    {"SATB Filtering", "satb_filtering"},
    {"Mark Stack Scanning", "mark_stack_scanning"},
    {"Code Root Marking", "code_root_marking"},
    {"GC Worker Start Time", "worker_start"},
    {"GC Worker End Time", "worker_end"},
    {"GC Worker", "worker_total"},
    {"GC Worker Times", "worker_total"},
    {"Code Root Fixup", "code_root_fixup"},
    {"Code Root Migration", "code_root_migration"},
    {"Code Root Purge", "code_root_purge"},
    {"Clear CT", "clear_card_table"},
    {"Expand Heap", "expand_heap"},
    {"Choose CSet", "choose_collection_set"},
    {"Ref Proc", "reference_processing"},
    {"Ref Enq", "reference_enqueuing"},
    {"Parallel Redirty", "redirty_cards"},
    {"Humongous Candidate", "humongous_candidates"},
    {"Free CSet", "free_collection_set"},
    {"Young Free CSet", "young_free_collection_set"},
    {"Non-Young Free CSet", "non_young_free_collection_set"},
    // G1's roots, at -XX:G1LogLevel=finest
    {"Thread Roots", "thread_roots"},
    {"StringTable Roots", "string_table_roots"},
    {"Universe Roots", "universe_roots"},
    {"JNI Handles Roots", "jni_handles_roots"},
    {"ObjectSynchronizer Roots", "object_synchronizer_roots"},
    {"FlatProfiler Roots", "flat_profiler_roots"},
    {"Management Roots", "management_roots"},
    {"SystemDictionary Roots", "system_dictionary_roots"},
    {"CLDG Roots", "cldg_roots"},
    {"JVMTI Roots", "jvmti_roots"},
    {"CodeCache Roots", "code_cache_roots"},
    {"CM RefProcessor Roots", "cm_ref_processor_roots"},
    {"Wait For Strong CLD", "wait_for_strong_cld"},
    {"Weak CLD Roots", "weak_cld_roots"},
};

}  // namespace

std::span<const TermRow> legacy_phase_rows() { return kLegacyPhases; }

}  // namespace gctail
