// A timeline as inline SVG. Each function gives a heading and a figure, or nothing where there is nothing to draw.
//
// Axes are placed in percentages and only the data is stretched, so a chart fits any width without a script, and its
// text and marks keep their size.
#pragma once

#include <string>

#include "analysis/timeline.h"

namespace gctail::report {

std::string pause_chart(const Timeline& timeline);
std::string heap_chart(const Timeline& timeline);

}  // namespace gctail::report
