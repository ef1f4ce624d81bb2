#include "parsers/ibm/text_parser.h"

namespace gctail::ibm {

bool TextParser::claims(std::string_view line) { return Sovereign::claims(line) || I5os::claims(line); }

Outcome TextParser::parse(std::string_view line, EventSink& sink) {
  if (line.empty()) return Outcome::ignored;
  return line.starts_with("GC") ? i5os_.parse(line, sink) : sovereign_.parse(line, sink);
}

void TextParser::cross(Seam seam, EventSink& sink) {
  sovereign_.cross(seam, sink);
  i5os_.cross(seam);
}

}  // namespace gctail::ibm
