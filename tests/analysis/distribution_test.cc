#include "analysis/distribution.h"

#include <gtest/gtest.h>

#include <algorithm>
#include <numeric>

namespace gctail {
namespace {

TEST(Distribution, PercentilesAreWithinTheStatedError) {
  std::vector<Nanos> durations;
  Distribution distribution;
  for (Nanos i = 0; i < 20'000; ++i) {
    durations.push_back((i * 7919 % 10'007) << (i % 24));
    distribution.add(durations.back());
  }
  std::ranges::sort(durations);
  EXPECT_EQ(distribution.count(), 20'000);
  EXPECT_EQ(distribution.sum(), std::accumulate(durations.begin(), durations.end(), Nanos{0}));
  EXPECT_EQ(distribution.max(), durations.back());
  for (int thousandths = 1; thousandths <= 1000; ++thousandths) {
    const Nanos exact = durations[20 * thousandths - 1];
    ASSERT_GE(distribution.percentile(thousandths), exact);
    ASSERT_LE(distribution.percentile(thousandths), exact + exact / 128);
  }
}

TEST(Distribution, FewDurationsGiveExactPercentiles) {
  Distribution distribution;
  for (const Nanos duration : {4'211'000, 0, 9'000'001}) distribution.add(duration);
  EXPECT_EQ(distribution.percentile(100), 0);
  EXPECT_EQ(distribution.percentile(500), 4'211'000);
  EXPECT_EQ(distribution.percentile(990), 9'000'001);
}

}  // namespace
}  // namespace gctail
