#include "config/quantities.h"

#include <gtest/gtest.h>

#include <map>

namespace gctail::config {
namespace {

using namespace std::chrono_literals;

template <class Value, class Parse>
void expect_parses(Parse parse, const std::map<std::string, Value>& good, const std::vector<std::string>& bad) {
  for (const auto& [text, value] : good) EXPECT_TRUE(parse(text) == value) << text;
  for (const std::string& text : bad) EXPECT_FALSE(parse(text).has_value()) << text;
}

TEST(Quantities, Durations) {
  expect_parses<Duration>(
      parse_duration,
      {{"0", 0s}, {"2m", 2min}, {"500ms", 500ms}, {"1h30m", 90min}, {"1h 30 m", 90min}, {"1.5s", 1500ms}, {"7d", 168h}},
      {"", "2", "m", "-1s", "1,5s", "1.2.3s", "2M", "1h30", "0.5ns", "99999999999d", "106751d106751d"});
}

TEST(Quantities, SecondsAreExact) {
  expect_parses<Duration>(
      parse_seconds,
      {{"0.07", 70ms}, {"0.00001", 10us}, {"1e-05", 10us}, {"2.5E+1", 25s}, {".5", 500ms}, {"30", 30s}, {"5ms", 5ms}},
      {"", ".", "-1", "1e", "1e99", "1e-10", "0.0000000001", ".inf", "+Inf", "nan", "0x10", "1,5"});
}

TEST(Quantities, SizesAreBinary) {
  expect_parses<std::int64_t>(
      parse_size,
      {{"8g", 8LL << 30}, {"512Mi", 512 << 20}, {"64KiB", 65536}, {"1.5 GB", 3LL << 29}, {"4096", 4096}, {"7B", 7}},
      {"", "g", "-1g", "8x", "8gg", "1.5", "1,5g", "99999999t"});
}

TEST(Quantities, CountsAreDecimal) {
  expect_parses<std::int64_t>(parse_count, {{"1024", 1024}, {"300_000", 300000}, {"010", 10}},
                              {"", "-1", "_-1", "1.0", "1,000", "1e3", "0x10", "99999999999999999999"});
}

}  // namespace
}  // namespace gctail::config
