#include "model/phases.h"

namespace gctail {

const TermTable& phase_table() {
  static const TermTable table{{unified_phase_rows()}, {legacy_phase_rows()}, {ibm_phase_rows()}};
  return table;
}

}  // namespace gctail
