// Names the XML elements of OpenJ9's log: all that are in its schema, and those that earlier releases wrote.
#pragma once

#include <cstdint>
#include <string_view>

namespace gctail::openj9 {

enum class Element : std::uint8_t {
  unknown,
  unused,
  // The header
  verbosegc,
  initialized,
  attribute,
  // A stop and its reason
  exclusive_start,
  response_info,
  exclusive_end,
  af_start,
  af_end,
  allocation_satisfied,
  allocation_unsatisfied,
  allocation_taxation,
  sys_start,
  sys_end,
  percolate_collect,
  // A collection
  cycle_start,
  cycle_continue,
  cycle_end,
  gc_start,
  gc_end,
  gc_op,
  mem_info,
  mem,
  allocation_stats,
  memory_copied,
  copy_failed,
  scavenger_info,
  references,
  finalization,
  classunload_info,
  warning,
  // Concurrent work
  concurrent_kickoff,
  concurrent_final,
  concurrent_halted,
  concurrent_aborted,
  concurrent_start,
  concurrent_end,
  // Metronome
  quanta,
  exclusiveaccess_info,
  free_mem,
  free_mem_delta,
  syncgc_info,
  out_of_memory,
};

Element element_named(std::string_view name);

}  // namespace gctail::openj9
