// Feeds a parser, and turns what it cannot read into loss events. The agent and the one-shot commands share it.
#pragma once

#include <string_view>

#include "parsers/log_parser.h"

namespace gctail {

inline Outcome parse_line(LogParser& parser, std::string_view line, EventSink& sink) {
  const Outcome outcome = parser.parse(line, sink);
  if (outcome == Outcome::unrecognised) sink.on(Loss{.reason = LossReason::unparsed});
  return outcome;
}

// For a line that was too long or never finished. It is a loss only if its head looks like an event: applications
// print long lines too.
Outcome drop_line(const LogParser& parser, std::string_view head, EventSink& sink);

}  // namespace gctail
