// Reads the Serial collector's lines. Its pauses are in pauses.cc, and their phases in sub_phases.cc.
#include "parsers/unified/spaces.h"

namespace gctail::unified {
namespace {

constexpr Rule kSerialRules[] = {
    {"DefNew: ", generation<Collector::serial, Area::young>},
    {"Tenured: ", generation<Collector::serial, Area::old>},
};

}  // namespace

Rules serial_rules() { return kSerialRules; }

}  // namespace gctail::unified
