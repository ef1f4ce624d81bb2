// Any text through one parser, and on into the totals and the exporters. The build names the parser.
#include <cstdint>
#include <cstdlib>
#include <string>
#include <vector>

#include "base/cursor.h"
#include "exporters/events/event_json.h"
#include "exporters/prometheus/exposition.h"
#include "metrics/fold.h"
#include "parsers/log_parser.h"

#ifndef FUZZED_PARSER
#define FUZZED_PARSER LogParser
#endif

namespace gctail {
namespace {

class CheckedSink final : public SinkFor<CheckedSink> {
 public:
  CheckedSink() { totals_.set_bounds({}, {}); }

  template <class Event>
  void handle(const Event& event) {
    json_sink_->on(event);
    fold_.on(event);
    // No duration, size or count is negative, and so no counter can fall.
    if (json_.find("\":-") != std::string::npos) std::abort();
    json_.clear();
  }

  void scrape() const {
    const Labels labels;
    count_series({.labels = &labels, .totals = &totals_}, {.sub_phases = true, .workers = true, .ages = true});
  }

 private:
  std::string json_;
  std::unique_ptr<EventSink> json_sink_ = make_json_sink(json_);
  Totals totals_;
  HeapFlow flow_;
  Reading reading_{.freshness = Freshness::backlog, .now = kSecond, .written_by = kSecond};
  Fold fold_{totals_, flow_, reading_};
};

void parse(std::string_view text) {
  FUZZED_PARSER parser;
  CheckedSink sink;
  Cursor lines(text);
  while (const auto line = lines.until('\n')) {
    // Lines of one byte stand for what the tailer may do between two lines.
    if (*line == "r") parser.cross(Seam::rotation, sink);
    if (*line == "g") parser.cross(Seam::gap, sink);
    if (*line == "f") parser.flush(sink);
    // A buffer of its own, so that a read past the line's end is caught.
    const std::vector<char> copy(line->begin(), line->end());
    const std::string_view exact(copy.empty() ? "" : copy.data(), copy.size());
    parser.in_pause(exact);
    parser.parse(exact, sink);
  }
  parser.flush(sink);
  sink.scrape();
}

}  // namespace
}  // namespace gctail

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  gctail::parse({reinterpret_cast<const char*>(data), size});
  return 0;
}
