// The rows of the phase table, one file for each family of formats. The same work has the same name in all of them.
#pragma once

#include <span>

#include "model/term.h"

namespace gctail {

std::span<const TermRow> unified_phase_rows();
std::span<const TermRow> legacy_phase_rows();
std::span<const TermRow> ibm_phase_rows();

}  // namespace gctail
