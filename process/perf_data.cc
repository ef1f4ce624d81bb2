// The file has a header of 32 bytes, and then the entries. Numbers are in the machine's own byte order.
//
//   header   0: CA FE C0 C0   5: major version   7: is set up   24: offset of the first entry   28: number of entries
//   entry    0: its length    4: offset of its name   8: length of its text, or 0 for a number   16: offset of its
//   value
#include "process/perf_data.h"

#include <fmt/format.h>

#include <algorithm>
#include <cstring>
#include <vector>

#include "base/cursor.h"
#include "model/version.h"

namespace gctail::process {
namespace {

constexpr std::size_t kHeaderBytes = 32;
constexpr std::size_t kEntryBytes = 20;
constexpr std::size_t kMaxEntries = 4096;
constexpr int kMaxCollectors = 3;
constexpr int kMaxGenerations = 2;
constexpr int kMaxSpaces = 3;

template <class Number>
Number number_at(std::string_view bytes, std::size_t offset) {
  Number number = 0;
  if (offset <= bytes.size() && bytes.size() - offset >= sizeof number) {
    std::memcpy(&number, bytes.data() + offset, sizeof number);
  }
  return number;
}

std::string_view from_offset(std::string_view entry, std::size_t field) {
  return entry.substr(std::min<std::size_t>(number_at<std::uint32_t>(entry, field), entry.size()));
}

class Counters {
 public:
  explicit Counters(std::string_view bytes) {
    std::string_view rest = from_offset(bytes, 24);
    const std::size_t count = std::min<std::size_t>(number_at<std::uint32_t>(bytes, 28), kMaxEntries);
    for (std::size_t i = 0; i < count; ++i) {
      const std::size_t length = number_at<std::uint32_t>(rest, 0);
      if (length < kEntryBytes || length > rest.size()) break;
      const std::string_view entry = rest.substr(0, length);
      entries_.push_back({Cursor(from_offset(entry, 4)).up_to('\0'), from_offset(entry, 16)});
      rest.remove_prefix(length);
    }
  }

  std::string_view text(std::string_view name) const {
    const auto found = std::ranges::find(entries_, name, &Entry::name);
    return found == entries_.end() ? "" : Cursor(found->value).up_to('\0');
  }

  Optional<std::int64_t> number(std::string_view name) const {
    const auto found = std::ranges::find(entries_, name, &Entry::name);
    if (found == entries_.end()) return std::nullopt;
    const auto value = number_at<std::int64_t>(found->value, 0);
    return value >= 0 && value <= kMaxQuantity ? Optional<std::int64_t>(value) : std::nullopt;
  }

  Optional<Nanos> time(std::string_view name) const {
    const auto ticks = number(name);
    const auto ticks_a_second = number("sun.os.hrt.frequency");
    if (!ticks || ticks_a_second <= 0) return std::nullopt;
    const long double nanos = static_cast<long double>(*ticks) * kSecond / *ticks_a_second;
    return static_cast<Nanos>(std::min<long double>(nanos, kMaxQuantity));
  }

 private:
  struct Entry {
    std::string_view name;
    std::string_view value;
  };

  std::vector<Entry> entries_;
};

struct CollectorSign {
  std::string_view counter;
  std::string_view prefix;
  Collector collector;
};

constexpr CollectorSign kCollectorSigns[] = {
    {"sun.gc.collector.1.name", "G1", Collector::g1},
    {"sun.gc.collector.1.name", "CMS", Collector::cms},
    {"sun.gc.collector.1.name", "Shenandoah", Collector::shenandoah},
    {"sun.gc.collector.0.name", "PSScavenge", Collector::parallel},
    {"sun.gc.collector.0.name", "Parallel", Collector::parallel},
    {"sun.gc.collector.1.name", "MSC", Collector::serial},
    {"sun.gc.collector.1.name", "Serial", Collector::serial},
    {"sun.gc.collector.2.name", "Z", Collector::zgc},
    {"sun.gc.generation.1.name", "Heap", Collector::epsilon},
};

Collector collector_of(const Counters& counters) {
  const auto* found = std::ranges::find_if(
      kCollectorSigns, [&](const CollectorSign& sign) { return counters.text(sign.counter).starts_with(sign.prefix); });
  return found == std::end(kCollectorSigns) ? Collector::unknown : found->collector;
}

void read_collections(const Counters& counters, PerfData& data) {
  const bool is_concurrent = data.collector == Collector::zgc || data.collector == Collector::shenandoah;
  constexpr PauseKind kKinds[kMaxCollectors] = {PauseKind::young, PauseKind::full, PauseKind::cycle};
  for (int index = 0; index < kMaxCollectors; ++index) {
    const auto name = [index](const char* field) { return fmt::format("sun.gc.collector.{}.{}", index, field); };
    const auto count = counters.number(name("invocations"));
    const auto time = counters.time(name("time"));
    if (!count || !time) continue;
    auto& sum = data.collections[is_concurrent ? PauseKind::cycle : kKinds[index]];
    sum = {sum.value_or(PerfData::Collections{}).count + *count, sum.value_or(PerfData::Collections{}).time + *time};
    // Shenandoah's counters run for a whole concurrent cycle, in which the application goes on.
    const auto entered = counters.time(name("lastEntryTime"));
    if (data.collector != Collector::shenandoah && entered > counters.time(name("lastExitTime"))) {
      data.pause_began = std::max(data.pause_began, entered);
    }
  }
}

void read_heap(const Counters& counters, PerfData& data) {
  const auto add = [](Optional<Bytes>& sum, Optional<Bytes> part) {
    if (part) sum = sum.value_or(0) + *part;
  };
  // With the other collectors, either generation may take the whole heap.
  const bool is_split =
      data.collector == Collector::serial || data.collector == Collector::parallel || data.collector == Collector::cms;
  for (int generation = 0; generation < kMaxGenerations; ++generation) {
    const std::string name = fmt::format("sun.gc.generation.{}", generation);
    const auto most = counters.number(name + ".maxCapacity");
    if (is_split) add(data.heap_max, most);
    if (!is_split) data.heap_max = std::max(data.heap_max, most);
    add(data.heap_committed, counters.number(name + ".capacity"));
    for (int space = 0; space < kMaxSpaces; ++space) {
      add(data.heap_used, counters.number(fmt::format("{}.space.{}.used", name, space)));
    }
  }
  // G1 adds a few bytes to each space, so that no tool divides by zero.
  for (Optional<Bytes>* size : {&data.heap_max, &data.heap_committed}) {
    if (*size) *size = **size / kKiB * kKiB;
  }
  if (data.heap_max == 0) data.heap_max.reset();
}

}  // namespace

std::int64_t PerfData::collection_count() const {
  std::int64_t count = 0;
  for (const auto& kind : collections.items) count = saturating_add(count, kind.value_or(Collections{}).count);
  return count;
}

std::optional<PerfData> parse_perf_data(std::string_view bytes) {
  if (bytes.size() < kHeaderBytes || !bytes.starts_with("\xCA\xFE\xC0\xC0") || bytes[5] != 2 || bytes[7] == 0) {
    return std::nullopt;
  }
  const Counters counters(bytes);
  PerfData data{.version = std::string(leading_version(counters.text("java.property.java.version"))),
                .main_class = std::string(Cursor(counters.text("sun.rt.javaCommand")).up_to(' ')),
                .collector = collector_of(counters),
                .safepoint_time = counters.time("sun.rt.safepointTime"),
                .refuses_attach = counters.text("sun.rt.jvmCapabilities").starts_with('0')};
  read_collections(counters, data);
  read_heap(counters, data);
  return data;
}

}  // namespace gctail::process
