#include <string>

#include "support/expect.h"

namespace gctail::test {
namespace {

// Returns a stanza of 9.5 ms around one collection of 8 ms.
std::string j9_stanza(const std::string& head, const std::string& type, int id = 5, const std::string& inside = {}) {
  return "<" + head + R"( id="3" timestamp="Sun Mar 01 10:15:02 2026" intervalms="800.000">
    <time exclusiveaccessms="0.250" />
    <nursery freebytes="0" totalbytes="1073741824" />
    <tenured freebytes="1073741824" totalbytes="6442450944" />
    <gc type=")" +
         type + R"(" id="3" totalid=")" + std::to_string(id) + R"(" intervalms="800.000">
)" + inside +
         R"(
      <nursery freebytes="805306368" totalbytes="1073741824" tenureage="6" />
      <tenured freebytes="2147483648" totalbytes="6442450944" />
      <time totalms="8.000" />
    </gc>
    <time totalms="9.500" />
    </)" +
         head.substr(0, head.find(' ')) + ">\n";
}

TEST(IbmJ9, EachTypeOfEvent) {
  const std::string nursery = R"(af type="nursery")";
  const std::string tenured = R"(af type="tenured")";
  expect_cases({
      // IBM_AF: an allocation failure that needed no collection
      {"<af type=\"tenured\" id=\"2\" timestamp=\"Mar 01 10:15:02 2026\" intervalms=\"1.000\">\n<time "
       "totalms=\"0.300\" />\n</af>",
       "pause kind=cycle type=no_collection cause=allocation_failure duration=0.0003"},
      // IBM_AF_SCAVENGE, IBM_SCAVENGE
      {j9_stanza(nursery, "scavenger"),
       "pause kind=young cause=allocation_failure gc_id=5 duration=0.0095 time=2026-03-01T10:15:02.000\n"
       "safepoint duration=0.0095 reach=0.00025"},
      // IBM_NURSERY, IBM_TENURE
      {j9_stanza(nursery, "scavenger", 5, R"(<tenured objectcount="9" bytes="4096" />)"),
       "tenuring threshold=6\nmemory scope=young heap_before=6144M heap_after=4352M heap_committed=7168M "
       "young_before=1024M "
       "young_after=256M old_before=5120M old_after=4096M old_committed=6144M promoted=4K"},
      // IBM_AF_GLOBAL, IBM_GLOBAL
      {j9_stanza(tenured, "global", 5, R"(<timesms mark="6.000" sweep="1.500" compact="0.000" total="8.000" />)"),
       "sub_phase phase=mark duration=0.006\nsub_phase phase=sweep\nmemory scope=whole\n"
       "pause kind=full cause=allocation_failure duration=0.0095"},
      // IBM_SYS, IBM_SYS_GLOBAL
      {j9_stanza("sys", "global"), "pause kind=full cause=system_gc duration=0.0095"},
      // IBM_SYS_EXPLICIT_GLOBAL
      {j9_stanza(R"(sys reason="explicit")", "global"), "pause kind=full cause=system_gc heap_after=4352M"},
      // IBM_CONCURRENT_COLLECTION_START
      {"<con event=\"kickoff\" timestamp=\"Mar 01 10:15:00 2026\">\n</con>\n" +
           j9_stanza(R"(con event="collection")", "global"),
       "concurrent_phase progress=started\nconcurrent_phase duration=2 ends_cycle=true\npause kind=cycle "
       "type=concurrent_end"},
      {j9_stanza(nursery, "scavenger", 5,
                 "<failed type=\"tenured\" bytes=\"9\" />\n<warning details=\"aborted collection\" />"),
       "failure type=promotion\nmemory scope=reading"},
      {j9_stanza(nursery, "scavenger", 5, R"(<failed type="flipped" bytes="9" />)"), "no failure"},
  });
}

TEST(IbmJ9, Metronome) {
  expect_events(R"(
    <gc type="heartbeat" id="1" timestamp="Mar 01 10:15:02 2026" intervalms="1000.000">
      <summary quantumcount="3">
        <quantum minms="0.400" meanms="0.500" maxms="0.650" />
      </summary>
    </gc>
    <gc type="synchgc" id="1" timestamp="Mar 01 10:15:03 2026" intervalms="20.000">
      <details reason="out of memory" requested_bytes="48" />
      <duration timems="120.000" />
    </gc>)",
                R"(
pause kind=cycle duration=0.00065 estimated=true
pause duration=0.0004
pause duration=0.00045
pause kind=full cause=allocation_failure duration=0.12)");
}

TEST(IbmJ9, CollectionNumbersShowRestartsAndMissingFiles) {
  const auto collection = [](int id) {
    return "<verbosegc version=\"20110203_AB\">\n" + j9_stanza("sys", "global", id);
  };
  expect_events(collection(1) + collection(2) + collection(1), "jvm_start\npause\npause\njvm_start\npause");
  expect_events("<con event=\"kickoff\" timestamp=\"Mar 01 10:15:00 2026\">\n" + collection(1), "pause\nno jvm_start");
  expect_events(Reading(collection(7)).cross(Seam::rotation).feed(collection(8)), "no loss\nno jvm_start");
  expect_events(Reading(collection(7)).cross(Seam::rotation).feed(collection(9)), "loss reason=rotation_gap");
}

}  // namespace
}  // namespace gctail::test
