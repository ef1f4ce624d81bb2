// Reads what the head of a log says about the JVM. OpenJ9 and the older J9 write it alike:
//
//   <verbosegc xmlns="http://www.ibm.com/j9/verbosegc" version="7f3a21c9e_CMPRSS">
//   <initialized id="1" timestamp="2026-03-01T10:15:00.120">
//     <attribute name="gcPolicy" value="-Xgcpolicy:gencon" />
//     <attribute name="maxHeapSize" value="0x200000000" />
//
// Every rotated file repeats <verbosegc>, so the version is held back until a later line shows whether a run begins.
#pragma once

#include <utility>

#include "base/bounded.h"
#include "model/events.h"
#include "parsers/format_parser.h"
#include "parsers/tag.h"

namespace gctail::openj9 {

class Header {
 public:
  void read_root(Tag& tag);
  // Forgets everything but a version that is held back, which belongs to the new run.
  void start_run(const Stamp& at, EventSink& sink);
  // Reports a version that is held back. Call it once it is clear which run the version belongs to.
  void settle(const Stamp& at, EventSink& sink) {
    if (std::exchange(waiting_, false) && !version_.empty()) sink.on(JvmInfo{.at = at, .version = version_.view()});
  }
  void open_attributes(bool open) { in_attributes_ = open; }
  Outcome read_attribute(Tag& tag, const Stamp& at, EventSink& sink);
  // Takes the policy from a kind of collection that only it has, in case the header was never seen.
  void infer(Collector collector, const Stamp& at, EventSink& sink);

  Collector collector() const { return collector_; }
  Optional<Bytes> heap_max() const { return heap_max_; }

  void fields(auto& archive) {
    archive("version", version_);
    archive("waiting", waiting_);
    archive("in_attributes", in_attributes_);
    archive("collector", collector_);
    archive("heap_max", heap_max_);
  }

 private:
  BoundedString<64> version_;
  bool waiting_ = false;
  bool in_attributes_ = false;
  Collector collector_ = Collector::unknown;
  Optional<Bytes> heap_max_;
};

}  // namespace gctail::openj9
