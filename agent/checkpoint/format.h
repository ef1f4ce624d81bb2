// The checkpoint as text.
//
// Constraints: position, parser state and totals must change together; every later release must read it; it is written
// before each scrape, for up to 1,000 JVMs. So it is one file of JSON lines, of 4 to 7 kB for each JVM:
//
//   {"gctail_checkpoint":1}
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

#include "agent/checkpoint/records.h"

namespace gctail::checkpoint {

inline constexpr int kFormatVersion = 1;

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

// For records that are all at hand; the agent adds its own one at a time.
std::string encode(const FleetRecord& fleet);

// Throws an exception derived from std::runtime_error that says what is wrong with `text`.
FleetRecord decode(std::string_view text);

// The lines between the first and the last, unchecked by any sum. The fuzzer enters here.
FleetRecord decode_records(std::string_view lines);

}  // namespace gctail::checkpoint
