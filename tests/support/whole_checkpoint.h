// Writes and reads a checkpoint in one call, with nothing left out.
#pragma once

#include <string>
#include <string_view>
#include <utility>

#include "agent/checkpoint/format.h"

namespace gctail::checkpoint {

inline std::string encode(const FleetRecord& fleet) {
  Encoder encoder;
  for (const SourceRecord& source : fleet.sources) encoder.add(source);
  for (const JvmRecord& jvm : fleet.jvms) encoder.add(jvm);
  for (const DormantLog& log : fleet.dormant) encoder.add(log);
  return std::move(encoder).finish();
}

// Throws Unusable if anything would be left out.
inline FleetRecord decode(std::string_view text) {
  Omissions omissions;
  FleetRecord fleet = decode(text, omissions);
  if (!omissions.first_cause.empty()) throw Unusable(omissions.first_cause);
  return fleet;
}

}  // namespace gctail::checkpoint
