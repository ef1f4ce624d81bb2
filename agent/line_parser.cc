#include "agent/line_parser.h"

namespace gctail {
Outcome drop_line(const LogParser& parser, std::string_view head, EventSink& sink) {
  Discard discard;
  const Outcome outcome = LogParser(parser).parse(head, discard);
  if (outcome == Outcome::foreign || outcome == Outcome::ignored) return outcome;
  sink.on(Loss{.reason = LossReason::unparsed});
  return Outcome::unrecognised;
}

}  // namespace gctail
