// Tests Serial, Parallel and Train. The lines are written, not recorded.
#include "support/expect.h"

namespace gctail::test {
namespace {

TEST(LegacyGenerational, BareRecords) {
  expect_cases({
      {"[GC 900K->300K(2000K), 0.0120000 secs]", R"(
pause kind=young duration=0.012 heap_before=900K heap_after=300K heap_committed=2000K !cause !uptime
memory scope=young heap_before=900K heap_after=300K !young_after)"},
      {"[Full GC 900K->300K(2000K), 0.5000000 secs]", "pause kind=full duration=0.5\nmemory scope=whole"},
      {"4.250: [Full GC (System) 900K->300K(2000K), 0.5000000 secs]", "pause kind=full cause=system_gc uptime=4.25"},
      {"[Full GC (System.gc())  900K->300K(2000K), 0.5000000 secs]", "pause kind=full cause=system_gc"},
      {"[GC (Some New Cause)  900K->300K(2000K), 0.0120000 secs]", "pause kind=young cause=other"},
      {"[ParNew 900K->300K(2000K), 0.0120000 secs]", "pause kind=young duration=0.012 heap_after=300K"},
      {"3.5e-006: [GC 900K->300K(2000K), 0.0120000 secs]\n2: [GC 900K->300K(2000K), 0.0120000 secs]",
       "pause uptime=0\npause uptime=2"},
      {"4,250: [GC 900K->300K(2000K), 0,0120000 secs]", "pause uptime=4.25 duration=0.012"},
      {"[GC-- 900K->990K(2000K), 0.0120000 secs]", "failure type=promotion\npause kind=young failure=promotion"},
  });
}

TEST(LegacyGenerational, Serial) {
  expect_cases({
      {"1.000: [GC 1.000: [DefNew: 400K->40K(500K), 0.0100000 secs] 900K->600K(2000K), 0.0120000 secs] "
       "[Times: user=0.02 sys=0.01, real=0.01 secs] ",
       R"(
sub_phase phase=young_generation duration=0.01
pause kind=young duration=0.012
memory scope=young young_before=400K young_after=40K young_committed=500K old_before=500K old_after=560K old_committed=1500K
cpu user=0.02 sys=0.01 real=0.01)"},
      {"1.000: [Full GC 1.000: [Tenured: 700K->300K(1500K), 0.2000000 secs] 900K->310K(2000K), "
       "[Perm : 90K->80K(100K)], 0.2100000 secs]",
       R"(
sub_phase phase=old_generation duration=0.2
pause kind=full duration=0.21
memory scope=whole young_before=200K young_after=10K old_after=300K metaspace_before=90K metaspace_after=80K metaspace_committed=100K)"},
      // The old generation's 760K include what the young collection promoted.
      {"1.000: [GC (Allocation Failure) 1.000: [DefNew: 400K->40K(500K), 0.0100000 secs]1.010: [Tenured: "
       "760K->300K(1500K), "
       "0.2000000 secs] 1100K->300K(2000K), [Metaspace: 90K->80K(9000K)], 0.2200000 secs]",
       R"(
pause kind=full cause=allocation_failure duration=0.22
memory young_before=400K young_after=0 old_before=700K old_after=300K promoted=60K metaspace_after=80K !metaspace_committed)"},
  });
}

TEST(LegacyGenerational, Parallel) {
  expect_cases({
      {"[GC [PSYoungGen: 400K->40K(500K)] 900K->600K(2000K), 0.0120000 secs]",
       "pause kind=young duration=0.012\nmemory young_after=40K old_after=560K"},
      {"[Full GC [PSYoungGen: 40K->0K(500K)] [PSOldGen: 560K->300K(1500K)] 600K->300K(2000K) "
       "[PSPermGen: 90K->80K(100K)], 0.2000000 secs]",
       "pause kind=full duration=0.2\nmemory old_before=560K old_after=300K metaspace_committed=100K !promoted"},
      {"[Full GC (Ergonomics) [PSYoungGen: 40K->0K(500K)] [ParOldGen: 560K->300K(1500K)] 600K->300K(2000K), "
       "[Metaspace: 90K->80K(9000K)], 0.2000000 secs]",
       "pause kind=full cause=ergonomics\nmemory young_before=40K old_after=300K metaspace_after=80K"},
      {"[GC (Allocation Failure) --[PSYoungGen: 400K->400K(500K)] 1800K->1900K(2000K), 0.0120000 secs]",
       "failure type=promotion\npause kind=young"},
      {"[Full GC [PSYoungGen: 40K->39K(500K)] [ParOldGen: 560K->560K(560K)] 600K->599K(1060K) [PSPermGen: 9K->9K(10K)]"
       "      GC time is exceeding GCTimeLimit of 98%\n, 0.9000000 secs]",
       "failure type=overhead_limit\npause kind=full duration=0.9"},
      {"[Full GC [PSYoungGen: 40K->39K(500K)] [ParOldGen: 560K->560K(560K)] 600K->599K(1060K) [PSPermGen: 9K->9K(10K)]"
       "      GC time would exceed GCTimeLimit of 98%\n, 0.9000000 secs]",
       "no failure\npause kind=full duration=0.9"},
      {"1.000: [Full GC 1.000: [marking phase1.000: [par mark, 0.0400000 secs], 0.0500000 secs]\n"
       "1.050: [compaction phase, 0.1000000 secs]\n"
       " [PSYoungGen: 40K->0K(500K)] [ParOldGen: 560K->300K(1500K)] 600K->300K(2000K), 0.2000000 secs]",
       R"(
sub_phase phase=par_mark duration=0.04 nested=true
sub_phase phase=mark duration=0.05 !nested
sub_phase phase=compact duration=0.1
pause duration=0.2)"},
  });
}

TEST(LegacyGenerational, Train) {
  expect_cases({
      {"[Inc GC 900K->800K(2000K), 0.0400000 secs]", "pause kind=mixed duration=0.04\nmemory scope=partial"},
      {"1.000: [Inc GC 1.000: [DefNew: 400K->40K(500K), 0.0100000 secs]1.010: [Train: 560K->500K(1500K), 0.0200000 "
       "secs] "
       "900K->540K(2000K), 0.0310000 secs]",
       "pause kind=mixed duration=0.031\nmemory scope=partial young_after=40K old_after=500K"},
      {"1.000: [Full GC 1.000: [Train MSC: 700K->300K(1500K), 0.2000000 secs] 900K->300K(2000K), 0.2100000 secs]",
       "pause kind=full duration=0.21\nmemory scope=whole old_after=300K"},
  });
}

TEST(LegacyGenerational, Jdk13OnSolarisListsItsSpaces) {
  expect_cases({
      {"[GC 900K->600K(2000K) eden 380K->0K survivor 20K->40K tenured 500K->560K, 0.0120000 secs]",
       "memory eden_before=380K survivor_after=40K young_before=400K old_after=560K"},
      {"[Full GC invoke=4 size=0 <System.gc()> 900K->300K(2000K) new 400K->0K(500K) tenured 500K->300K(1500K) "
       "permanent 90K->80K(100K), 0.2000000 secs]",
       "pause kind=full cause=system_gc heap_after=300K\nmemory young_before=400K old_after=300K metaspace_after=80K"},
  });
}

TEST(LegacyGenerational, TenuringAndReferences) {
  expect_events(R"(
1.000: [GC 1.000: [DefNew1.001: [SoftReference, 2 refs, 0.0001000 secs]1.001: [WeakReference, 3 refs, 0.0002000 secs]1.001: [FinalReference, 4 refs, 0.0003000 secs]1.001: [PhantomReference, 5 refs, 6 refs, 0.0004000 secs]1.001: [JNI Weak Reference, 0.0005000 secs]
Desired survivor size 4096 bytes, new threshold 2 (max 15)
- age   1:       1024 bytes,       1024 total
- age   2:       2048 bytes,       3072 total
: 400K->40K(500K), 0.0100000 secs] 900K->600K(2000K), 0.0120000 secs])",
                R"(
references type=soft count=2 duration=0.0001
references type=weak count=3 duration=0.0002
references type=final count=4 duration=0.0003
references type=cleaner count=6 !duration
references type=phantom count=5 duration=0.0004
references type=jni_weak !count duration=0.0005
tenuring desired_survivor=4K threshold=2 max_threshold=15
age age=1 size=1K cumulative=1K
age age=2 size=2K cumulative=3K
pause duration=0.012)");
}

}  // namespace
}  // namespace gctail::test
