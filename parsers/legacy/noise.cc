#include "parsers/legacy/noise.h"

#include "model/term.h"
#include "parsers/legacy/prefix_table.h"
#include "parsers/legacy/tokens.h"

namespace gctail::legacy {
namespace {

struct Noise {
  std::string_view prefix;
};

// clang-format off
constexpr Noise kNoiseRows[] = {
    // Header and warnings
    {"Memory: "}, {"/proc/meminfo:"}, {"OpenJDK 64-Bit Server VM warning"}, {"OpenJDK Server VM warning"},
    {"Java HotSpot(TM) 64-Bit Server VM warning"}, {"Java HotSpot(TM) Server VM warning"},
    {"Java HotSpot(TM) Client VM warning"}, {"GC locker: "}, {"bailing out to foreground"}, {"GC time would exceed "},
    // PrintHeapAtGC, and the summary at exit
    {"}"}, {"par new generation"}, {"def new generation"}, {"tenured generation"}, {"train generation"},
    {"concurrent mark-sweep "}, {"concurrent-mark-sweep "}, {"compacting perm gen"}, {"garbage-first heap"},
    {"PSYoungGen "}, {"PSOldGen "}, {"ParOldGen "}, {"PSPermGen "}, {"eden "}, {"from "}, {"to "}, {"object "},
    {"the space "}, {"space "}, {"class space "}, {"data space "}, {"ro space "}, {"rw space "}, {"[0x"},
    {"No shared spaces"}, {"Shenandoah Heap"}, {"Status: "}, {"Reserved region:"}, {"- [0x"},
    // PrintAdaptiveSizePolicy
    {"AdaptiveSize"}, {"PSAdaptiveSizePolicy::"}, {"avg_survived_padded_avg"}, {"UseAdaptiveSizePolicy actions"},
    {"GC overhead (%)"}, {"Young generation:"}, {"Tenured generation:"}, {"Tenuring threshold:"},
    // PrintTLAB, PrintPLAB
    {"TLAB: "}, {"TLAB totals: "}, {"(plab_sz"},
    // PrintFLSStatistics, PrintCMSStatistics, PrintCMSInitiationStatistics
    {"Before GC:"}, {"After GC:"}, {"Statistics for "}, {"---"}, {"Total Free Space:"}, {"Max   Chunk Size:"},
    {"Max Chunk Size:"}, {"Number of Blocks:"}, {"Av.  Block  Size:"}, {"Av. Block Size:"}, {"Tree      Height:"},
    {"Tree Height:"}, {"CMS: "}, {"size["}, {"demand: "}, {"free="}, {"(cardTable: "}, {"(Survivor:"}, {"Finished "},
    {"(CMS-concurrent-"}, {"CMSCollector"}, {"time_until_cms_gen_full"}, {"contiguous_available="}, {"promotion_rate="},
    {"cms_allocation_rate="}, {"occupancy="}, {"initiatingOccupancy="}, {"initiatingPermOccupancy="},
    {"metadata initialized"},
    // Class unloading and histograms
    {"[Unloading class "}, {"num "}, {"Total "},
    // G1: marking, remembered sets, string deduplication
    {"Mark stack is full"}, {"Setting abort in "}, {"Concurrent RS "}, {"Conc RS threads"}, {"Of "}, {"Did "},
    {"Static structures"}, {"Max size region"}, {"Recent concurrent refinement"}, {"Current rem set statistics"},
    {"###"}, {"[Last Exec:"}, {"[Total Exec:"}, {"[Inspected:"}, {"[Skipped:"}, {"[Hashed:"}, {"[Known:"}, {"[New:"},
    {"[Deduplicated:"}, {"[Young:"}, {"[Old:"}, {"[Table]"}, {"[Memory Usage:"}, {"[Size:"}, {"[Entries:"},
    {"[Resize Count:"}, {"[Rehash Count:"}, {"[Age Threshold:"}, {"[Queue]"}, {"[Dropped:"},
    // Shenandoah
    {"Free: "}, {"Free headroom: "}, {"Pacer for "}, {"Adaptive CSet Selection"}, {"Collectable Garbage: "},
    {"Immediate Garbage: "}, {"Good progress for "}, {"Bad progress for "}, {"Failed to allocate "},
    {"Cancelling GC: "}, {"Cancelling concurrent GC: "}, {"Uncommitted "}, {"All times are wall-clock"},
    {"all workers. Dividing"}, {"Allocation pacing accrued"}, {"Periodic GC triggered"},
    // PrintSafepointStatistics
    {"vmop "}, {"Polling page always armed"}, {"Maximum sync time"}, {"Maximum vm operation time"},
};
// clang-format on
constexpr PrefixTable kNoise{kNoiseRows};

// "  12:   3400   81600  java.lang.String"
bool is_histogram_row(Cursor row) {
  if (!row.integer() || !row.eat(": ")) return false;
  row.skip_spaces();
  if (!row.integer() || !row.eat(' ')) return false;
  row.skip_spaces();
  return row.integer() && row.eat(' ');
}

constexpr std::string_view kWordsAfterFigures[] = {
    " us, ", " ms (", " by conc RS threads", " by mutator threads", " occupied cards", " VM operations coalesced",
};

}  // namespace

bool is_noise(std::string_view text) { return kNoise.find(Cursor(text)) != nullptr; }

bool is_table_row(std::string_view text) {
  if (is_histogram_row(Cursor(text))) return true;
  // This is what remains of a list of workers' figures when another thread cuts in.
  if (text.find_first_not_of("0123456789.,:] ") == std::string_view::npos) return true;
  if (text.starts_with('[') || text.starts_with('<')) return false;
  if (text.ends_with(" us") || Operation::find(text.substr(0, text.find("  ")))) return true;
  return std::ranges::any_of(kWordsAfterFigures, [&](std::string_view words) { return contains(text, words); });
}

}  // namespace gctail::legacy
