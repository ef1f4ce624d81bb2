#include "exporters/report/report.h"

#include <gmock/gmock.h>

#include <random>

namespace gctail::report {
namespace {

// Makes events with figures of every magnitude, in no sensible order.
class Nonsense {
 public:
  explicit Nonsense(unsigned seed) : random_(seed), largest_bits_(20 + seed % 40), stamps_(seed % 5) {}

  void emit(EventSink& sink) {
    const Stamp at = stamp();
    switch (pick(12)) {
      case 0: return pick(8) == 0 ? sink.on(JvmStart{at}) : sink.on(Cpu{at, quantity(), quantity(), quantity()});
      case 1: return sink.on(JvmInfo{.format = any<Format>(), .collector = any<Collector>(), .heap_max = maybe()});
      case 2: return sink.on(Stall{.at = at, .duration = quantity()});
      case 3: return sink.on(Safepoint{.at = at, .duration = quantity(), .reach = maybe()});
      case 4: return sink.on(Failure{at, any<FailureType>()});
      case 5: return sink.on(SubPhase{.at = at, .duration = quantity()});
      case 6:
      case 7: {
        Memory memory{.at = at, .scope = any<Scope>(), .promoted = maybe()};
        memory.areas[Area::heap] = {maybe(), maybe(), maybe()};
        return sink.on(memory);
      }
      default:
        sink.on(Pause{.at = at,
                      .kind = any<PauseKind>(),
                      .duration = quantity(),
                      .heap = {maybe(), maybe(), maybe()},
                      .stamped_at_start = pick(2) == 0});
    }
  }

 private:
  std::uint64_t pick(std::uint64_t count) { return random_() % count; }
  std::int64_t quantity() { return static_cast<std::int64_t>(pick(std::uint64_t{1} << pick(largest_bits_ + 1))); }
  Optional<std::int64_t> maybe() { return pick(4) == 0 ? std::nullopt : std::optional(quantity()); }
  template <class Enum>
  Enum any() {
    return static_cast<Enum>(pick(kCount<Enum>));
  }
  Stamp stamp() {
    const std::uint64_t kinds = stamps_ < 4 ? stamps_ : pick(4);
    return {.time = (kinds & 1) != 0 ? std::optional(15 * quantity()) : std::nullopt,
            .uptime = (kinds & 2) != 0 ? std::optional(quantity()) : std::nullopt};
  }

  std::mt19937_64 random_;
  unsigned largest_bits_;
  unsigned stamps_;
};

TEST(Report, AnyEventsGiveAReportOfBoundedSize) {
  for (unsigned round = 0; round < 400; ++round) {
    Summarizer summarizer;
    Nonsense nonsense(round + round / 40);
    for (unsigned i = 0; i < round; ++i) nonsense.emit(summarizer);
    const Examples examples;
    const Report report(summarizer.finish(), {"gc.log"}, examples);
    const std::string all = to_text(report, false) + to_json(report) + to_html(report);
    ASSERT_LT(all.size(), 100'000) << round;
    for (const char* word : {"nan ", "nan%", "inf ", "inf%", "null"}) ASSERT_EQ(all.find(word), all.npos) << round;
  }
}

}  // namespace
}  // namespace gctail::report
