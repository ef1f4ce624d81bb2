#include "metrics/histogram.h"

#include <gmock/gmock.h>

namespace gctail {
namespace {

using testing::ElementsAre;

TEST(Histogram, ABoundIsInclusive) {
  const Nanos bounds[] = {10, 20};
  Histogram histogram;
  histogram.rebucket({}, bounds);
  for (const Nanos duration : {0, 10, 11, 20, 21}) histogram.observe(bounds, duration);
  EXPECT_THAT(histogram.counts, ElementsAre(2, 2, 1));
  EXPECT_EQ(histogram.count(), 5);
  EXPECT_EQ(histogram.sum, 62);
}

TEST(Histogram, NewBucketsKeepEverySharedCumulativeCount) {
  const Nanos before[] = {10, 20, 30};
  const Nanos after[] = {5, 20, 25, 40};
  Histogram histogram{.counts = {1, 2, 4, 8}, .sum = 999};
  histogram.rebucket(before, after);
  EXPECT_THAT(histogram.counts, ElementsAre(0, 3, 0, 4, 8));
  EXPECT_EQ(histogram.sum, 999);
}

TEST(Histogram, TheSumSaturates) {
  Histogram histogram{.counts = {0}};
  for (int i = 0; i < 20; ++i) histogram.observe({}, kMaxQuantity);
  EXPECT_EQ(histogram.sum, std::numeric_limits<Nanos>::max());
}

}  // namespace
}  // namespace gctail
