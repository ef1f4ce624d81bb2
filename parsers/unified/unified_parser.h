// HotSpot's unified logging (-Xlog), JDK 9 and later.
#pragma once

#include <string_view>

#include "parsers/format_parser.h"

namespace gctail::unified {

class UnifiedParser {
 public:
  static constexpr Format kFormat = Format::unified;

  static bool claims(std::string_view /*line*/) { return false; }
  Outcome parse(std::string_view /*line*/, EventSink& /*sink*/) { return Outcome::foreign; }
  void flush(EventSink& /*sink*/) {}
  void cross(Seam /*seam*/, EventSink& /*sink*/) {}
  bool in_pause(std::string_view /*unfinished_line*/) const { return false; }

  template <class Archive>
  void fields(Archive& /*archive*/) {}
};

}  // namespace gctail::unified
