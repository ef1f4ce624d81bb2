// Phases as HotSpot's unified logging spells them.
#include "model/phases.h"

namespace gctail {
namespace {

constexpr TermRow kRows[] = {
    {"Pre Evacuate Collection Set", "pre_evacuate"},
    {"Evacuate Collection Set", "evacuate"},
    {"Post Evacuate Collection Set", "post_evacuate"},
    {"Other", "remainder"},
};

}  // namespace

std::span<const TermRow> unified_phase_rows() { return kRows; }

}  // namespace gctail
