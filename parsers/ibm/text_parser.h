// The text logs of IBM's JVMs before J9: the sovereign JVM of 1.2 to 1.4 (sovereign.h) and i5/OS's classic one
// (i5os.h).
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

  static bool claims(std::string_view line);
  Outcome parse(std::string_view line, EventSink& sink);
  void flush(EventSink& sink) { sovereign_.flush(sink); }
  void cross(Seam seam, EventSink& sink);
  bool in_pause(std::string_view /*unfinished_line*/) const { return sovereign_.in_pause() || i5os_.in_pause(); }

  template <class Archive>
  void fields(Archive& archive) {
    archive("sovereign", sovereign_);
    archive("i5os", i5os_);
  }

 private:
  Sovereign sovereign_;
  I5os i5os_;
};

}  // namespace gctail::ibm
