#include "exporters/prometheus/exposition.h"

#include <gmock/gmock.h>

#include <algorithm>

#include "metrics/fold.h"

namespace gctail {
namespace {

using testing::HasSubstr;
using testing::Not;

class Exposition : public testing::Test {
 protected:
  Exposition() {
    const Nanos bounds[] = {10 * kMicrosecond, 70 * kMillisecond, kSecond};
    totals.set_bounds(bounds, bounds);
  }

  std::string page() const {
    std::string out;
    write_jvm_metrics(out, {&jvm, 1}, options);
    return out;
  }

  Labels labels{{"jvm", "a"}};
  Totals totals;
  JvmView jvm{.labels = &labels, .totals = &totals};
  ExportOptions options;
  HeapFlow flow;
  Reading reading;
  Fold fold{totals, flow, reading};
};

TEST_F(Exposition, AlertingSeriesExistAtZero) {
  for (const char* line :
       {R"(gclog_pause_seconds_count{jvm="a",kind="full"} 0)", R"(gclog_pause_max_seconds{jvm="a"} 0)",
        R"(gclog_full_gcs_total{jvm="a",trigger="pressure"} 0)",
        R"(gclog_failures_total{jvm="a",type="out_of_memory"} 0)", R"(gclog_allocation_stall_seconds_sum{jvm="a"} 0)",
        R"(gclog_lost_events_total{jvm="a",reason="rotation_gap"} 0)"}) {
    EXPECT_THAT(page(), HasSubstr(std::string(line) + '\n'));
  }
}

TEST_F(Exposition, WhatTheLogCannotSupplyIsAbsent) {
  fold.on(JvmInfo{.collector = Collector::g1});
  for (const char* name : {"gclog_heap_", "gclog_safepoint", "gclog_pause_cpu", "gclog_allocation_stall"}) {
    EXPECT_THAT(page(), Not(HasSubstr(name)));
  }
}

TEST_F(Exposition, BucketsAreCumulativeAndNamedAsConfigured) {
  fold.on(Pause{.duration = 5 * kMillisecond});
  fold.on(Pause{.duration = 2 * kSecond});
  EXPECT_THAT(page(), HasSubstr(R"(# TYPE gclog_pause_seconds histogram
gclog_pause_seconds_bucket{jvm="a",kind="young",le="1e-05"} 0
gclog_pause_seconds_bucket{jvm="a",kind="young",le="0.07"} 1
gclog_pause_seconds_bucket{jvm="a",kind="young",le="1"} 1
gclog_pause_seconds_bucket{jvm="a",kind="young",le="+Inf"} 2
gclog_pause_seconds_sum{jvm="a",kind="young"} 2.005
gclog_pause_seconds_count{jvm="a",kind="young"} 2
)"));
}

TEST_F(Exposition, LabelsStayText) {
  labels["jvm"] = "a\"} 1\n\\";
  EXPECT_THAT(page(), HasSubstr(R"(gclog_source_up{jvm="a\"} 1\n\\"} 0)"));
}

TEST_F(Exposition, TheLogsMaximumHeapBeatsTheConfiguredOne) {
  jvm.configured_heap_max = 1000;
  EXPECT_THAT(page(), HasSubstr("gclog_heap_max_bytes{jvm=\"a\"} 1000\n"));
  fold.on(JvmInfo{.heap_max = 64 * kGiB});
  EXPECT_THAT(page(), HasSubstr("gclog_heap_max_bytes{jvm=\"a\"} 68719476736\n"));
}

TEST_F(Exposition, LargeFamiliesWaitForTheirSwitch) {
  fold.on(SubPhase{.duration = 1, .nested = true});
  fold.on(WorkerSummary{.sum = 1});
  fold.on(Age{.age = 1, .bytes = 1});
  const std::string without = page();
  options = {.sub_phases = true, .workers = true, .ages = true};
  for (const char* name : {"gclog_sub_phase_seconds_total", "gclog_worker_seconds_total", "gclog_survivor_age_bytes"}) {
    EXPECT_THAT(without, Not(HasSubstr(name)));
    EXPECT_THAT(page(), HasSubstr(name));
  }
}

TEST_F(Exposition, SeriesAreCountedAsTheyAreWritten) {
  fold.on(Pause{});
  const std::string text = page();
  const auto samples = std::ranges::count(text, '\n') - std::ranges::count(text, '#');
  EXPECT_EQ(count_series(jvm, options), samples);
}

}  // namespace
}  // namespace gctail
