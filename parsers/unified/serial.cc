// Reads the Serial collector's lines. Its pauses are in pauses.cc, and their phases in sub_phases.cc.
#include "parsers/unified/spaces.h"

namespace gctail::unified {
namespace {

constexpr MessageRule kSerialRules[] = {
    {"DefNew: ", generation<Collector::serial, Area::young>},
    {"Tenured: ", generation<Collector::serial, Area::old>},
};

}  // namespace

MessageRules serial_rules() { return kSerialRules; }

}  // namespace gctail::unified
