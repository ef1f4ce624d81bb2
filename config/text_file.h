#pragma once

#include <string>

namespace gctail::config {

// Returns a whole file or pipe as UTF-8 with LF line ends. Throws Error if it cannot be read or is larger than 1 MiB.
//
// The file may be UTF-16, start with a byte-order mark, or end its lines with CRLF or CR. The libraries cannot be left
// to deal with that: yaml-cpp takes a file with CR line ends for a single line, OpenSSL reads no UTF-16, and an error
// message must show the line that yaml-cpp means.
std::string read_text_file(const std::string& path);

}  // namespace gctail::config
