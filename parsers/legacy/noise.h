// Recognises the lines that the JVM prints and that hold no event.
#pragma once

#include <string_view>

namespace gctail::legacy {

// Judges by how the line begins, after its indentation and stamp.
bool is_noise(std::string_view text);

// Recognises rows that begin with a figure or any name: class histograms, and the totals of Shenandoah and safepoints.
bool is_table_row(std::string_view text);

}  // namespace gctail::legacy
