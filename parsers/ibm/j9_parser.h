// Parses the verbose GC XML of IBM's J9 for Java 5 and 6. Later releases write it under -Xgc:verboseFormat=deprecated.
//
//   <af type="nursery" id="7" timestamp="Mar 01 10:15:02 2026" intervalms="812.406">
//     <time exclusiveaccessms="0.052" />
//     <nursery freebytes="0" totalbytes="67108864" percent="0" />
//     <gc type="scavenger" id="7" totalid="9" intervalms="812.511">
//       <nursery freebytes="60817408" totalbytes="67108864" percent="90" tenureage="10" />
//       <time totalms="6.912" />
//     </gc>
//     <time totalms="7.480" />
//   </af>
//
// A pause is an `af`, a `sys` or a `con` collection, and lasts for the outer of its two total times. The JVM writes
// the whole stanza after the pause, so the log never shows a pause in progress.
#pragma once

#include <cstdint>
#include <string_view>

#include "parsers/format_parser.h"
#include "parsers/numbering.h"
#include "parsers/openj9/collection.h"
#include "parsers/openj9/concurrent_work.h"
#include "parsers/openj9/header.h"
#include "parsers/openj9/metronome.h"
#include "parsers/openj9/stop.h"
#include "parsers/tag.h"

namespace gctail::ibm {

enum class J9Element : std::uint8_t;

class J9Parser {
 public:
  static constexpr Format kFormat = Format::ibm_j9;
  static constexpr bool kStartsLate = true;

  static bool claims(std::string_view line);
  Outcome parse(std::string_view line, EventSink& sink);
  static void flush(EventSink& /*sink*/) {}
  void cross(Seam seam, EventSink& sink);
  static bool in_pause(std::string_view /*unfinished_line*/) { return false; }

  void fields(auto& archive) {
    archive("header", header_);
    archive("ids", ids_);
    archive("just_started", just_started_);
    archive("at", at_);
    archive("stop", stop_);
    archive("total", total_);
    archive("nursery", nursery_);
    archive("tenured", tenured_);
    archive("collection", collection_);
    archive("concurrent", concurrent_);
    archive("quanta", quanta_);
    archive("metronome", metronome_);
  }

 private:
  // Holds the last reading of the nursery or of the tenured space.
  struct Space {
    Optional<Bytes> free;
    Optional<Bytes> total;

    void fields(auto& archive) {
      archive("free", free);
      archive("total", total);
    }
  };

  Outcome open(J9Element element, Tag& tag, EventSink& sink);
  Outcome close(J9Element element, EventSink& sink);
  void start_run(EventSink& sink);
  void drop_open_stanzas();
  void start_stop(Tag& tag);
  Outcome read_concurrent(Tag& tag, EventSink& sink);
  Outcome start_collection(Tag& tag, EventSink& sink);
  Outcome read_space(Space& space, Tag& tag, EventSink& sink);
  void note_spaces(openj9::Side side);
  Outcome read_trouble(J9Element element, Tag& tag, EventSink& sink);
  Outcome read_metronome(J9Element element, Tag& tag, EventSink& sink);

  openj9::Header header_;
  Numbering ids_;
  bool just_started_ = false;  // The run's start was seen before its first collection.
  Stamp at_{.zone_unknown = true};
  openj9::Stop stop_;
  Optional<Nanos> total_;
  Space nursery_;
  Space tenured_;
  openj9::Collection collection_;
  openj9::ConcurrentWork concurrent_;
  Optional<std::int64_t> quanta_;
  openj9::Metronome metronome_;
};

}  // namespace gctail::ibm
