#include "base/optional.h"

#include <gtest/gtest.h>

#include "base/units.h"

namespace gctail {
namespace {

TEST(Optional, HoldsAndComparesAsTheStandardOneDoes) {
  constexpr std::int64_t kHighest = std::numeric_limits<std::int64_t>::max();
  const std::optional<std::int64_t> values[] = {std::nullopt, -kHighest, -1, 0, 1, kMaxQuantity, kHighest};
  for (const auto& a : values) {
    const Optional<std::int64_t> own = a;
    EXPECT_EQ(own.has_value(), a.has_value());
    EXPECT_EQ(own.value_or(7), a.value_or(7));
    for (const auto& b : values) EXPECT_EQ(own <=> Optional<std::int64_t>(b), a <=> b);
  }
}

}  // namespace
}  // namespace gctail
