// Which stop of its kind a pause is.
#include "model/term.h"

namespace gctail {
namespace {

constexpr TermRow kRows[] = {
    {"Normal", "normal"},   {"Concurrent Start", "concurrent_start"}, {"Prepare Mixed", "prepare_mixed"},
    {"Mixed", "mixed"},     {"Initial Mark", "initial_mark"},         {"Remark", "remark"},
    {"Cleanup", "cleanup"},
};

}  // namespace

const TermTable& pause_type_table() {
  static const TermTable table{{kRows}};
  return table;
}

}  // namespace gctail
