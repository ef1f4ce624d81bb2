// Reads the lines that open a file of -Xloggc, from JDK 7u60 on. Rotation repeats them after its notice.
//
//   2026-03-01 10:15:00 GC log file created /var/log/gc.log.1
//   OpenJDK 64-Bit Server VM (25.402-b06) for linux-amd64 JRE (1.8.0_402-b06), built on ...
//   CommandLine flags: -XX:MaxHeapSize=1073741824 -XX:+UseG1GC
//
// The flags can hold secrets. Only figures and the collector are taken from them.
#pragma once

#include <optional>
#include <string_view>

namespace gctail::legacy {

struct LegacyLine;

// Returns the JDK's version if the text is a whole banner.
std::optional<std::string_view> banner_version(std::string_view text);
bool is_rotation_notice(std::string_view text);

// Returns false if the text is neither a banner nor a notice.
bool read_file_header(LegacyLine& line, std::string_view text);
// Reads what follows "CommandLine flags:".
void read_flags(LegacyLine& line);

}  // namespace gctail::legacy
