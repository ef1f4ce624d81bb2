// Reads every stop of the application, which either of two flags prints.
//
//   4.2: Total time for which application threads were stopped: 0.0051 seconds, Stopping threads took: 0.0001 seconds
//   4.195: G1IncCollectionPause    [  20   0   1  ]   [  0   0   0   0   5  ]  0
//
// The table of -XX:+PrintSafepointStatistics has only whole milliseconds, so the lines win if a log has both.
#pragma once

#include "base/cursor.h"

namespace gctail::legacy {

struct LegacyLine;

struct SafepointSources {
  bool saw_pause = false;  // A pause has ended since the last stop. The lines reach the disk late, but in order.
  bool has_lines = false;
  bool has_table = false;

  void fields(auto& archive) {
    archive("saw_pause", saw_pause);
    archive("has_lines", has_lines);
    archive("has_table", has_table);
  }
};

// Each reads what follows the opening words of its line.
void read_stopped_time(LegacyLine& line);
void read_application_time(LegacyLine& line);

// Both start after the stamp. If the line is no row of the table, they read nothing and return false.
bool is_safepoint_row(Cursor rest);
bool read_safepoint_row(LegacyLine& line);

}  // namespace gctail::legacy
