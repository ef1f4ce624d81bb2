// What a log cannot show, so that silence is not taken for health, and the JVM flag that would show it.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "exporters/report/figures.h"

namespace gctail::report {

struct BlindSpot {
  std::string_view id;
  std::string text;
  std::string_view flag;  // empty where no flag helps
};

std::vector<BlindSpot> blind_spots_of(const Subject& subject);

}  // namespace gctail::report
