// Passes each line to one of the two parsers for the text logs of IBM's JVMs before J9.
#pragma once

#include <string_view>

#include "parsers/format_parser.h"
#include "parsers/ibm/i5os.h"
#include "parsers/ibm/sovereign.h"

namespace gctail::ibm {

class TextParser {
 public:
  static constexpr Format kFormat = Format::ibm_text;
  static constexpr bool kStartsLate = true;

  static bool claims(std::string_view line) { return Sovereign::claims(line) || I5os::claims(line); }
  Outcome parse(std::string_view line, EventSink& sink) {
    if (line.empty()) return Outcome::ignored;
    return line.starts_with("GC") ? i5os_.parse(line, sink) : sovereign_.parse(line, sink);
  }
  void flush(EventSink& sink) { sovereign_.flush(sink); }
  void cross(Seam seam, EventSink& sink) {
    sovereign_.cross(seam, sink);
    i5os_.cross(seam);
  }
  bool in_pause(std::string_view /*unfinished_line*/) const { return sovereign_.in_pause() || i5os_.in_pause(); }

  void fields(auto& archive) {
    archive("sovereign", sovereign_);
    archive("i5os", i5os_);
  }

 private:
  Sovereign sovereign_;
  I5os i5os_;
};

}  // namespace gctail::ibm
