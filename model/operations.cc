// What the JVM stopped its threads for, as safepoint lines name it.
#include "model/term.h"

namespace gctail {
namespace {

constexpr std::uint8_t kCollectionClass = 1;

constexpr TermRow kCollections[] = {
    {"G1CollectForAllocation", "g1_collect_for_allocation"},
    {"G1CollectFull", "g1_collect_full"},
};

constexpr TermRow kOthers[] = {
    {"ThreadDump", "thread_dump"},
    {"Cleanup", "cleanup"},
};

}  // namespace

const TermTable& operation_table() {
  static const TermTable table{{kCollections, kCollectionClass}, {kOthers}};
  return table;
}

bool is_collection(Operation operation) { return operation.term_class() == kCollectionClass; }

}  // namespace gctail
