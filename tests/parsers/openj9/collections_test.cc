// Tests which events the stanzas of each policy become.
#include "parsers/openj9/metronome.h"
#include "parsers/openj9/stanzas.h"
#include "support/expect.h"
#include "support/fixtures.h"

namespace gctail::test {
namespace {

void expect_of_fixture(std::string_view name, std::string_view events) {
  Reading reading;
  const auto fixtures = load_fixtures("openj9", name);
  for (const std::string& line : fixtures.front().lines) reading.feed_line(line);
  expect_events(reading, events);
}

std::string failed_allocation(const std::string& inside) {
  return stop_stanza("<af-start threadId=\"A\" />\n" + inside);
}

std::string percolation(const std::string& reason) {
  return "<percolate-collect reason=\"" + reason + "\" />" + collection_stanza("global");
}

TEST(OpenJ9, Gencon) {
  expect_of_fixture("gencon", R"(
pause kind=young cause=allocation_failure duration=0.00625 heap_before=6248M heap_after=4489M heap_committed=8192M
concurrent_phase phase=concurrent_cycle progress=started
pause kind=cycle type=concurrent_start cause=concurrent_kickoff
pause kind=young
concurrent_phase phase=concurrent_cycle progress=finished duration=2.257 ends_cycle=true adds_to_total=true
pause kind=cycle type=concurrent_end
failure type=promotion
pause kind=full type=percolate cause=allocation_failure failure=promotion duration=1.83025
pause kind=full cause=system_gc)");
  expect_of_fixture("gencon", R"(
memory scope=young young_before=2048M young_after=288M old_before=4200M old_after=4201M allocated=1760M promoted=1M
memory scope=young
memory scope=whole old_after=4100M !promoted
memory scope=reading !promoted
memory scope=whole
memory scope=whole)");
}

TEST(OpenJ9, AConcurrentScavengeIsTwoPausesAndOneCollection) {
  expect_of_fixture("concurrent-scavenge", R"(
pause kind=young type=concurrent_start
concurrent_phase phase=concurrent_scavenge duration=0.0015 adds_to_total=true
memory old_before=4200M old_after=4202M promoted=2M
pause kind=young type=concurrent_end)");
}

TEST(OpenJ9, Balanced) {
  expect_of_fixture("balanced", R"(
memory scope=partial young_before=1792M young_after=32M old_before=4200M old_after=4220M old_committed=6144M
pause kind=young cause=allocation_taxation
concurrent_phase progress=started
pause kind=cycle type=global_mark_increment
concurrent_phase phase=concurrent_mark duration=0.0015 adds_to_total=true
concurrent_phase phase=concurrent_cycle ends_cycle=true !duration
pause kind=cycle type=global_mark_increment
memory scope=whole
pause kind=full cause=heap_dump_initiated_gc)");
}

TEST(OpenJ9, Metronome) {
  expect_of_fixture("metronome", R"(
pause kind=cycle type=quantum duration=0.0034 estimated=true
pause duration=0.0029
pause duration=0.00305
pause duration=0.00305
safepoint duration=0.01248 reach=0.00003
pause duration=0.0012
pause duration=0.0004
safepoint duration=0.00164
memory scope=whole heap_before=6144M heap_after=4096M
memory scope=whole heap_before=6144M heap_after=4096M
pause kind=full cause=system_gc duration=0.3105 !estimated
safepoint duration=0.31054)");
}

TEST(OpenJ9, AHeartbeatGivesABoundedNumberOfPauses) {
  const Reading reading(R"(<quanta quantumCount="1000000" minTimeMs="0.400" meanTimeMs="0.500" maxTimeMs="3.000" />)");
  Nanos sum = 0;
  for (const Pause& pause : reading.pauses()) sum += pause.duration;
  EXPECT_EQ(std::ssize(reading.pauses()), openj9::Metronome::kMaxQuanta);
  EXPECT_EQ(sum, openj9::Metronome::kMaxQuanta * 500 * kMicrosecond);
  expect_events(reading, "loss reason=unparsed count=995904");
}

TEST(OpenJ9, TheDetailOfAPause) {
  expect_events(stop_stanza(R"(<response-info timems="0.250" lastname="main" />
    <gc-start type="scavenge" contextid="9">
    <gc-op type="scavenge" timems="6.000" contextid="9">
      <scavenger-info tenureage="7" tiltratio="80" />
      <references type="weak" candidates="95" cleared="40" />
      <finalization candidates="21" enqueued="4" />
      <copy-failed type="nursery" objects="5" bytes="2048" />
    <gc-op type="classunload" timems="0.500" contextid="9">
      <classunload-info classloadersunloaded="2" classesunloaded="11" />
    <gc-end type="scavenge" contextid="9" durationms="7.000" usertimems="20.000" systemtimems="1.000" activeThreads="4">)"),
                R"(
sub_phase phase=scavenge duration=0.006 gc_id=9
tenuring threshold=7
references type=weak count=95 cleared=40
references type=final count=21 cleared=4
copy_failed nursery=2K
sub_phase phase=class_unloading
class_unloading loaders=2 classes=11
workers used=4
pause duration=0.0075 time=2026-03-01T10:15:02.000
cpu user=0.02 sys=0.001 real=0.007
safepoint gc=true duration=0.00775 reach=0.00025
no failure)");
}

TEST(OpenJ9, KindsCausesAndFailures) {
  const std::string global = collection_stanza("global");
  const std::string halted = "<concurrent-halted id=\"2\">\n";
  const std::string unsatisfied = "<allocation-unsatisfied bytesRequested=\"48\" />\n";
  const auto request = [&](const std::string& reason) {
    return stop_stanza("<sys-start reason=\"" + reason + "\" />\n" + halted + global);
  };
  expect_cases({
      {failed_allocation(global),
       "pause kind=full cause=allocation_failure heap_before=6144M heap_after=5120M\nno failure"},
      {request("explicit"), "pause kind=full cause=system_gc\nno failure"},
      {request("vm idle"), "pause kind=full cause=vm_idle"},
      {request("native out of memory"), "pause kind=full cause=native_out_of_memory"},
      {request("a reason of the future"), "pause kind=full cause=requested"},
      {failed_allocation(percolation("failed tenure threshold reached")), "pause kind=full type=percolate"},
      {failed_allocation(percolation("Unloading of classes requested")), "pause kind=full cause=class_unloading"},
      {failed_allocation(halted + percolation("concurrent mark exhausted")),
       "pause kind=cycle type=concurrent_end\nno failure"},
      {failed_allocation(halted + global), "failure type=concurrent_mode\npause kind=full failure=concurrent_mode"},
      {failed_allocation("<cycle-continue oldtype=\"global mark phase\" />" +
                         collection_stanza("global garbage collect")),
       "concurrent_phase progress=aborted\nfailure type=concurrent_mode\npause kind=full"},
      {stop_stanza("<concurrent-collection-start id=\"2\" />" + global), "memory scope=whole\npause kind=cycle"},
      {failed_allocation(global + unsatisfied), "failure type=out_of_memory"},
      {failed_allocation(collection_stanza("scavenge") + unsatisfied + "<af-start type=\"tenure\" />" + global),
       "pause kind=full\nno failure"},
      {stop_stanza(
           collection_stanza("partial gc", "<warning details=\"operation aborted due to insufficient free space\" />")),
       "failure type=evacuation\npause kind=young failure=evacuation"},
      {stop_stanza("<warning details=\"excessive gc activity detected, will fail on allocate\" />"),
       "failure type=overhead_limit"},
      {stop_stanza("<warning details=\"exclusive access acquired to satisfy allocation\" />"),
       "pause kind=cycle type=no_collection\nno failure"},
      {stop_stanza("<out-of-memory memorySpaceName=\"Metronome\" />"), "failure type=out_of_memory"},
  });
  EXPECT_EQ(trigger_of(Cause::find("requested")), Trigger::explicit_call);
  EXPECT_EQ(trigger_of(Cause::find("rasdump")), Trigger::tool);
}

TEST(OpenJ9, AnIncrementWithNoOperationIsTimedByItsStamps) {
  expect_events(stamped(R"(<concurrent-start id="5" type="GMP work packet processing" contextid="3" @>)") +
                    stamped(R"(<concurrent-end id="6" type="GMP work packet processing" contextid="3" @>
                               </concurrent-end>)",
                            "05"),
                "concurrent_phase phase=concurrent_mark duration=3");
}

}  // namespace
}  // namespace gctail::test
