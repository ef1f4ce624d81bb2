// What the head of a log says about the JVM. Both XML dialects write it alike:
//
//   <verbosegc xmlns="http://www.ibm.com/j9/verbosegc" version="7f3a21c9e_CMPRSS">
//   <initialized id="1" timestamp="2026-03-01T10:15:00.120">
//     <attribute name="gcPolicy" value="-Xgcpolicy:gencon" />
//     <attribute name="maxHeapSize" value="0x200000000" />
//
// Every file of a ring repeats the root, so only what follows it tells whether a run begins. The version waits for
// that.
#pragma once

#include <optional>

#include "base/bounded.h"
#include "model/events.h"
#include "parsers/format_parser.h"
#include "parsers/tag.h"

namespace gctail::openj9 {

class Header {
 public:
  void read_root(Tag& tag);
  // Forgets all but a version that is waiting, which is the new run's.
  void start_run(const Stamp& at, EventSink& sink);
  // Reports the version, now that it is clear whose it is.
  void settle(const Stamp& at, EventSink& sink) {
    if (waiting_) report_version(at, sink);
  }
  void open_attributes(bool open) { in_attributes_ = open; }
  Outcome read_attribute(Tag& tag, const Stamp& at, EventSink& sink);
  // For a log joined mid-run: a kind of collection that only this policy has.
  void infer(Collector collector, const Stamp& at, EventSink& sink);

  Collector collector() const { return collector_; }
  Optional<Bytes> heap_max() const { return heap_max_; }

  template <class Archive>
  void fields(Archive& archive) {
    archive("version", version_);
    archive("waiting", waiting_);
    archive("in_attributes", in_attributes_);
    archive("collector", collector_);
    archive("heap_max", heap_max_);
  }

 private:
  void report_version(const Stamp& at, EventSink& sink);

  BoundedString<64> version_;
  bool waiting_ = false;
  bool in_attributes_ = false;
  Collector collector_ = Collector::unknown;
  Optional<Bytes> heap_max_;
};

}  // namespace gctail::openj9
