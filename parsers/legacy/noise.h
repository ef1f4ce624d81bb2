// The lines that are the JVM's, and of no use.
#pragma once

#include <string_view>

namespace gctail::legacy {

// By how the line begins, after its indentation and stamp.
bool is_noise(std::string_view text);

// The rows of tables, which begin with a figure or with any name: histograms, Shenandoah's and the safepoints' totals.
bool is_table_row(std::string_view text);

}  // namespace gctail::legacy
