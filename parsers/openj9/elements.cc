#include "parsers/openj9/elements.h"

#include "parsers/tag.h"

namespace gctail::openj9 {
namespace {

using enum Element;

constexpr ElementRow<Element> kRows[] = {
    {"verbosegc", verbosegc},
    {"initialized", initialized},
    {"attribute", attribute},
    {"exclusive-start", exclusive_start},
    {"response-info", response_info},
    {"exclusive-end", exclusive_end},
    {"af-start", af_start},
    {"af-end", af_end},
    {"allocation-satisfied", allocation_satisfied},
    {"allocation-unsatisfied", allocation_unsatisfied},
    {"allocation-taxation", allocation_taxation},
    {"sys-start", sys_start},
    {"sys-end", sys_end},
    {"percolate-collect", percolate_collect},
    {"cycle-start", cycle_start},
    {"cycle-continue", cycle_continue},
    {"cycle-end", cycle_end},
    {"gc-start", gc_start},
    {"gc-end", gc_end},
    {"gc-op", gc_op},
    {"mem-info", mem_info},
    {"mem", mem},
    {"allocation-stats", allocation_stats},
    {"memory-copied", memory_copied},
    {"copy-failed", copy_failed},
    {"scavenger-info", scavenger_info},
    {"references", references},
    {"finalization", finalization},
    {"classunload-info", classunload_info},
    {"warning", warning},
    {"concurrent-kickoff", concurrent_kickoff},
    {"concurrent-halted", concurrent_halted},
    {"concurrent-aborted", concurrent_aborted},
    {"concurrent-start", concurrent_start},
    {"concurrent-end", concurrent_end},
    {"quanta", quanta},
    {"exclusiveaccess-info", exclusiveaccess_info},
    {"free-mem", free_mem},
    {"free-mem-delta", free_mem_delta},
    {"syncgc-info", syncgc_info},
    {"out-of-memory", out_of_memory},
    {"concurrent-global-final", concurrent_final},
    {"concurrent-collection-start", concurrent_final},
    {"concurrent-collection-end", concurrent_final},
    // The rest of the header. A vmarg is the command line, which can hold secrets.
    {"?xml", unused},
    {"!--", unused},
    {"system", unused},
    {"vmargs", unused},
    {"vmarg", unused},
    {"region", unused},
    {"metronome", unused},
    // What a heap holds
    {"arraylet-reference", unused},
    {"arraylet-primitive", unused},
    {"arraylet-unknown", unused},
    {"numa", unused},
    {"offheap-objects", unused},
    {"pending-finalizers", unused},
    {"continuation-objects", unused},
    {"remembered-set", unused},
    {"cold-mem-info", unused},
    {"allocated-bytes", unused},
    {"largest-consumer", unused},
    // The work of an operation
    {"trace-info", unused},
    {"cardclean-info", unused},
    {"compact-info", unused},
    {"ownableSynchronizers", unused},
    {"continuations", unused},
    {"offheap", unused},
    {"stringconstants", unused},
    {"object-monitors", unused},
    {"remembered-set-cleared", unused},
    {"scan", unused},
    {"card-cleaning", unused},
    {"trace", unused},
    {"memory-cardclean", unused},
    {"memory-traced", unused},
    {"regions", unused},
    {"heap-resize", unused},
    {"heap-fixup", unused},
    {"work-packet-overflow", unused},
    {"nondeterministic-sweep", unused},
    // The progress of concurrent work
    {"kickoff", unused},
    {"reason", unused},
    {"halted", unused},
    {"traced", unused},
    {"cards", unused},
    {"concurrent-trace-info", unused},
    {"concurrent-mark-start", unused},
    {"concurrent-mark-end", unused},
    {"trigger-start", unused},
    {"trigger-end", unused},
    // Clocks and threads, and the wrapper of a warning
    {"cpu-util", unused},
    {"thread-priority", unused},
    {"non-monotonic-time", unused},
    {"utilization-tracker-overflow", unused},
    {"event", unused},
};

constexpr ElementTable kElements(kRows);

}  // namespace

Element element_named(std::string_view name) { return kElements.find(name); }

}  // namespace gctail::openj9
