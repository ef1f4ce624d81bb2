#include "exporters/report/humanize.h"

#include <gtest/gtest.h>

namespace gctail::report {
namespace {

TEST(Humanize, FiguresHaveThreeDigitsAndAUnit) {
  const std::pair<std::string, const char*> cases[] = {
      {duration_text(0), "0 s"},
      {duration_text(12'340), "12.3 µs"},
      {duration_text(999'700), "1 ms"},
      {duration_text(100 * kMillisecond), "100 ms"},
      {duration_text(4'211'000'000), "4.21 s"},
      {duration_text(125 * kSecond), "2 min 5 s"},
      {duration_text(3 * kHour), "3 h"},
      {duration_text(50 * kHour), "2 d 2 h"},
      {size_text(Bytes{0}), "0 B"},
      {size_text(kGiB - 1), "1 GiB"},
      {size_text(1536 * kKiB), "1.5 MiB"},
      {percent_text(0), "0%"},
      {percent_text(1), "100%"},
      {percent_text(0.9996), "99.96%"},
      {percent_text(0.999999), ">99.99%"},
      {percent_text(0.000001), "<0.01%"},
      {counted(1, "pause"), "1 pause"},
      {counted(1'234'567, "pause"), "1,234,567 pauses"},
      {collector_text(Collector::g1), "G1"},
      {collector_text(Collector::j9_gencon), "J9 gencon"},
  };
  for (const auto& [text, expected] : cases) EXPECT_EQ(text, expected);
}

TEST(Humanize, EveryFindingsSentenceCanBeFilledIn) {
  for (const FindingType& type : finding_types()) {
    const std::string text = evidence_text({.type = &type}, {});
    EXPECT_TRUE(text.ends_with('.') && text.find('{') == text.npos) << text;
  }
}

TEST(Humanize, EvidenceAgreesWithItsCount) {
  const FindingType type{.evidence = "{count} stop{s}{took}, {last_at}."};
  const Period period{.basis = TimeBasis::uptime};
  EXPECT_EQ(evidence_text({.type = &type, .count = 1, .at = kSecond}, period), "1 stop, at uptime 1 s.");
  EXPECT_EQ(evidence_text({.type = &type, .count = 1200, .time = kSecond, .at = kHour}, period),
            "1,200 stops took 1 s, the last at uptime 1 h.");
}

}  // namespace
}  // namespace gctail::report
