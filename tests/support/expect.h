// The assertions of the parsers' tests. See Reading::difference() for how events are written.
#pragma once

#include <gtest/gtest.h>

#include <initializer_list>
#include <string_view>

#include "support/reading.h"

namespace gctail::test {

inline void expect_events(const Reading& reading, std::string_view events) {
  const std::string difference = reading.difference(events);
  if (!difference.empty()) ADD_FAILURE() << difference;
}

inline void expect_events(std::string_view log, std::string_view events) {
  SCOPED_TRACE(log);
  expect_events(Reading(log), events);
}

struct Case {
  std::string_view log;
  std::string_view events;
};

// Each log is read by a new parser.
inline void expect_cases(std::initializer_list<Case> cases) {
  for (const Case& row : cases) expect_events(row.log, row.events);
}

}  // namespace gctail::test
