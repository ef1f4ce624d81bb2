#include "analysis/diagnosis.h"

#include <gtest/gtest.h>

#include "analysis/summarizer.h"

namespace gctail {
namespace {

// Diagnoses a G1 that pauses once a minute. The result outlives the Summarizer.
Diagnosis diagnosis_of(std::initializer_list<Nanos> pauses) {
  Summarizer summarizer;
  summarizer.on(JvmStart{});
  summarizer.on(JvmInfo{.format = Format::unified, .collector = Collector::g1});
  Nanos uptime = 0;
  for (const Nanos duration : pauses) summarizer.on(Pause{.at = {.uptime = uptime += kMinute}, .duration = duration});
  return summarizer.finish().diagnosis;
}

TEST(Diagnosis, EqualLogsGiveEqualValues) {
  const Diagnosis diagnosis = diagnosis_of({kMillisecond, 2 * kSecond});
  EXPECT_EQ(diagnosis, diagnosis_of({kMillisecond, 2 * kSecond}));
  EXPECT_NE(diagnosis, diagnosis_of({kMillisecond + 1, 2 * kSecond}));
  EXPECT_EQ(diagnosis.findings, diagnosis_of({kMillisecond + 1, 2 * kSecond}).findings);
}

TEST(Diagnosis, AFindingsEvidenceIsNumbers) {
  const Diagnosis diagnosis = diagnosis_of({2 * kSecond, 6 * kSecond, kMillisecond});
  ASSERT_EQ(diagnosis.findings.size(), 1);
  const Finding& found = diagnosis.findings[0];
  EXPECT_EQ(found.type->id, "long_pause");
  EXPECT_EQ(found, (Finding{.type = found.type,
                            .severity = Severity::critical,
                            .count = 2,
                            .longest = 6 * kSecond,
                            .limit = kSecond,
                            .at = 2 * kMinute}));
}

TEST(Diagnosis, UrgencyPutsAFrozenJvmFirstAndAHealthyOneLast) {
  const Diagnosis healthy = diagnosis_of({kMillisecond});
  const Urgency falling[] = {urgency_of(healthy, kSecond, false), urgency_of(diagnosis_of({6 * kSecond}), 0, false),
                             urgency_of(healthy, 0, true), urgency_of(diagnosis_of({2 * kSecond}), 0, false),
                             urgency_of(healthy, kMillisecond, false)};
  for (std::size_t i = 1; i < std::size(falling); ++i) {
    EXPECT_GT(falling[i - 1], falling[i]) << i;
    EXPECT_EQ(falling[i].needs_attention, i < 4) << i;
  }
}

}  // namespace
}  // namespace gctail
