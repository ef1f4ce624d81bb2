// The checkpoint as text.
//
// A log's position, its parser's state and its totals must change together. Every later release must be able to read
// the file, and it is written before each scrape, for up to 1,000 JVMs. So it is one file of JSON lines, with 4 to 7 kB
// for each JVM:
//
//   {"gctail_checkpoint":2}
//   {"source":{...}}            for each configured path
//   {"jvm":{...}}               for each JVM
//   {"dormant":{...}}           for each closed log that a glob still matches
//   {"crc32":305419896}         of all the bytes before this line
//
// Lines keep the loader's memory to one JVM's document at a time. A dump of the structs would be faster, and would
// break with the next field; a file for each JVM would need a sync for each.
#pragma once

#include <string>
#include <string_view>

#include "agent/checkpoint/archive.h"
#include "agent/checkpoint/records.h"

namespace gctail::checkpoint {

inline constexpr int kFormatVersion = 2;

class FromLaterRelease : public Unusable {
 public:
  using Unusable::Unusable;
};

// Takes one record at a time, so that the agent need not hold a copy of them all.
class Encoder {
 public:
  Encoder();

  void add(SourceRecord source);
  void add(JvmRecord jvm);
  void add(DormantLog log);
  std::string finish() &&;

 private:
  std::string text_;
};

// Reads any format version up to this release's, or throws Unusable. A parser whose state cannot be loaded starts
// afresh, and its JVM counts one lost event. That, and anything else that is left out, is noted in `omissions`.
FleetRecord decode(std::string_view text, Omissions& omissions);

// Reads the lines between the first and the last, with no checksum. The fuzzer enters here.
FleetRecord decode_records(std::string_view lines, Omissions& omissions);

}  // namespace gctail::checkpoint
