// The Serial collector. Its pauses are in pauses.cc, and the phases of its full collections in sub_phases.cc.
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
