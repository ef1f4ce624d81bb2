#include "support/expect.h"

namespace gctail::test {
namespace {

TEST(Details, PhasesOfFullCollections) {
  const std::pair<std::string, std::string> rows[] = {
      {"Phase 1: Mark live objects", "mark !nested"},
      {"Phase 2: Compute new object addresses", "compute_addresses !nested"},
      {"Phase 2: Prepare for compaction", "prepare_compaction !nested"},
      {"Phase 3: Adjust pointers", "adjust_pointers !nested"},
      {"Phase 4: Move objects", "compact !nested"},
      {"Phase 4: Compact heap", "compact !nested"},
      {"Marking Phase", "mark !nested"},
      {"Summary Phase", "summary !nested"},
      {"Adjust Roots", "adjust_roots !nested"},
      {"Compaction Phase", "compact !nested"},
      {"Post Compact", "post_compact !nested"},
      {"Phase 1: Reference Processing", "reference_processing nested=true"},
      {"Finalize Marking", "finalize_marking nested=true"},
      {"Rescan (parallel)", "rescan nested=true"},
  };
  for (const auto& [name, event] : rows) {
    const std::string start = "GC(3) " + name;
    expect_events(std::string(start).append("\n").append(start).append(" 2.500ms"),
                  "sub_phase duration=0.0025 phase=" + event);
  }
}

TEST(Details, PartsOfAnEvacuation) {
  expect_cases({
      {"GC(3)   Pre Evacuate Collection Set: 0.1ms", "sub_phase phase=pre_evacuate duration=0.0001 !nested"},
      {"GC(3)   Merge Heap Roots: 0,25ms", "sub_phase phase=merge_heap_roots duration=0.00025 !nested"},
      {"GC(3)   Evacuate Collection Set: 12.0ms", "sub_phase phase=evacuate duration=0.012"},
      {"GC(3)   Post Evacuate Collection Set: 0.5ms", "sub_phase phase=post_evacuate"},
      {"GC(3)   Other: 0.3ms", "sub_phase phase=remainder"},
      {"GC(3)   Novel Step: 0.3ms", "sub_phase phase=other !nested"},
      {"GC(3)     Code Roots Fixup: 0.2ms", "sub_phase phase=code_root_fixup nested=true"},
      {"GC(3)     Code Roots Purge: 0.2ms", "sub_phase phase=code_root_purge nested=true"},
      {"GC(3)     Clear Card Table: 0.2ms", "sub_phase phase=clear_card_table nested=true"},
      {"GC(3)     Expand Heap After Collection: 0.2ms", "sub_phase phase=expand_heap nested=true"},
      {"GC(3)     String Dedup Fixup: 0.2ms", "sub_phase phase=string_dedup_fixup nested=true"},
      {"GC(3)     AOT Root Scanning (ms):   skipped", "no sub_phase\nno worker_summary"},
  });
}

TEST(Details, Workers) {
  const std::string figures = "  Min:  1.0, Avg:  2.0, Max:  3.5, Diff:  2.5, Sum:  8.0, Workers: 4";
  expect_cases({
      {"GC(3)     Object Copy (ms):" + figures,
       "worker_summary phase=object_copy min=0.001 average=0.002 max=0.0035 diff=0.0025 sum=0.008 workers=4"},
      {"GC(3)     GC Worker Other (ms):" + figures, "worker_summary phase=worker_other sum=0.008"},
      {"GC(3)     GC Worker Total (ms):" + figures, "worker_summary phase=worker_total sum=0.008"},
      {"GC(3)     GC Worker Start (ms):" + figures, "worker_summary phase=worker_start min=0.001"},
      {"GC(3)     GC Worker End (ms):" + figures, "worker_summary phase=worker_end max=0.0035"},
      {"GC(3)       Queue Fixup (ms):" + figures, "worker_summary phase=queue_fixup sum=0.008"},
      {"GC(3)       Table Fixup (ms):" + figures, "worker_summary phase=table_fixup sum=0.008"},
      {"GC(3)       JNI Weak       " + figures, "worker_summary phase=jni_weak sum=0.008"},
      {"GC(3)       Processed Buffers:  Min: 1, Avg:  2,5, Max: 4, Diff: 3, Sum: 5, Workers: 2",
       "worker_summary phase=processed_buffers min=1 average=2.5 max=4 diff=3 sum=5 workers=2"},
      {"GC(3) Using 2 workers of 8 for evacuation", "workers task=evacuate used=2 available=8"},
      {"GC(3) Using 2 workers of 8 for evacuation  ", "workers task=evacuate used=2 available=8"},
      {"GC(3) Using 3 of 8 workers for concurrent marking", "workers task=concurrent_mark used=3 available=8"},
      {"GC(3) Using 4 Workers for Old Generation", "workers task=old_generation used=4 !available"},
      {"GC(3) Using 5 workers", "workers !task used=5"},
  });
}

TEST(Details, Survivors) {
  expect_cases({
      {"GC(3) Desired survivor size 524288 bytes, new threshold 2 (max threshold 15)",
       "tenuring desired_survivor=512K threshold=2 max_threshold=15"},
      {"GC(3) New tenuring threshold 3 (min 1, max 14)", "tenuring threshold=3 max_threshold=14"},
      {"GC(3) y: Using tenuring threshold: 4 (Computed)", "tenuring threshold=4"},
      {"GC(3) - age   2:       2048 bytes,       5000 total", "age age=2 size=2K cumulative=5000"},
      {"GC(3)  - age   2: prev       9000 bytes, curr       4096 bytes, mortality 0.54", "age age=2 size=4K"},
      {"GC(3) y: Survivor 2        3M (5%)       9M (14%)      6 / 2", "age age=2 size=3M"},
  });
}

TEST(Details, References) {
  expect_cases({
      {"GC(3) SoftReference 0.500ms", "references type=soft duration=0.0005"},
      {"GC(3) JNI Weak Reference 0.500ms", "references type=jni_weak duration=0.0005"},
      {"GC(3)       WeakReference:\nGC(3)         Discovered: 12\nGC(3)         Cleared: 4",
       "references type=weak count=12 cleared=4"},
      {"GC(3)       FinalReference Discovered: 9, Dropped: 5, Processed: 4", "references type=final count=9 cleared=4"},
      {"GC(3)         PhantomRef: 0.3ms", "references type=phantom duration=0.0003"},
      {"GC(3) Soft: 43 encountered, 24 discovered, 5 enqueued", "references type=soft count=24 cleared=5"},
      {"GC(3) O: Weak References:       30        20        10 ", "references type=weak count=20 cleared=10"},
      {"GC(3) Discovered  references: Soft: 1, Weak: 2, Final: 3, Phantom: 4",
       "references type=soft count=1\nreferences type=weak count=2\nreferences type=final count=3\n"
       "references type=phantom count=4"},
  });
}

}  // namespace
}  // namespace gctail::test
