#include "exporters/report/charts.h"

#include <algorithm>
#include <cmath>

#include "exporters/report/figures.h"
#include "exporters/report/ticks.h"
#include "exporters/report/words.h"

namespace gctail::report {
namespace {

constexpr double kSide = 1000;  // of the data's own square

enum class Scale : std::uint8_t { linear, logarithmic };

std::string_view clock_text(const Axis& axis) {
  switch (axis.clock()) {
    case TimeBasis::wall: return axis.zone_unknown() ? "local time" : "UTC";
    case TimeBasis::uptime: return "uptime";
    case TimeBasis::elapsed: return "time, runs end to end";
    case TimeBasis::none: break;
  }
  return "pause number";
}

class Chart {
 public:
  Chart(const Timeline& timeline, std::vector<Tick> y_ticks, Scale scale)
      : timeline_(timeline),
        end_(std::max(timeline.end(), timeline.begin() + timeline.slot_width())),
        y_ticks_(std::move(y_ticks)),
        scale_(scale) {}

  // A dot for each slot whose value is above 0.
  template <class Value>
  void dots(std::string_view style, std::string_view name, Value value_of) {
    std::string path;
    const std::span<const Slot> slots = timeline_.slots();
    for (std::size_t i = 0; i < slots.size(); ++i) {
      const Sample sample{timeline_.slot_begin(i) + timeline_.slot_width() / 2, value_of(slots[i])};
      if (sample.size > 0) path += concat("M", point(sample), "h.01");
    }
    add(style, name, path, "M8 5h.01");
  }

  // A line through each run. A run with one reading would have none, so it gets a level line.
  void line(std::string_view style, std::string_view name, Bytes Slot::* size) {
    std::string path;
    for (const RunSlots& run : runs_of(timeline_)) {
      const std::vector<Sample> samples = run.samples(size);
      for (const Sample& sample : samples) path += concat(&sample == samples.data() ? "M" : "L", point(sample));
      if (samples.size() == 1) path += "m-4 0h8";
    }
    add(style, name, path, "M0 5h16");
  }

  std::string finish(std::string_view title, std::string_view meaning) && {
    mark_restarts();
    std::string html = concat("<h2>", title, "</h2><figure class=card><figcaption>", legend_, "<span>", meaning, "; ",
                              clock_text(timeline_.axis()), "</span></figcaption><svg class=plot role=img aria-label='",
                              title, " over time'><g class=y>");
    for (const Tick& tick : y_ticks_) {
      const std::string y = percent(y_of(tick.value));
      html += concat("<line x2=100% y1=", y, " y2=", y, " /><text x=-8 dy=4 y=", y, ">", tick.label, "</text>");
    }
    html += "</g><g class=x>";
    for (const Tick& tick : time_ticks(timeline_.axis(), timeline_.begin(), end_)) {
      const std::string x = percent(x_of(tick.value));
      html += concat("<line y2=100% x1=", x, " x2=", x, " /><text y=100% dy=19 x=", x, ">", tick.label, "</text>");
    }
    return concat(html, "</g><svg viewBox='0 0 1000 1000' preserveAspectRatio=none>", paths_,
                  "</svg></svg></figure>\n");
  }

 private:
  static std::string percent(double share) { return number_text(share * 100) + '%'; }
  static std::string coordinate(double share) { return std::to_string(std::lround(share * kSide)); }

  double x_of(Position at) const {
    return std::clamp(ratio(at - timeline_.begin(), end_ - timeline_.begin()), 0.0, 1.0);
  }
  double y_of(std::int64_t value) const {
    const std::int64_t low = y_ticks_.front().value;
    const std::int64_t high = y_ticks_.back().value;
    if (scale_ == Scale::linear) return 1 - ratio(value, high);
    return 1 - std::log(ratio(std::max(value, low), low)) / std::log(ratio(high, low));
  }
  std::string point(const Sample& sample) const {
    return concat(coordinate(x_of(sample.at)), " ", coordinate(y_of(sample.size)));
  }

  void add(std::string_view style, std::string_view name, const std::string& path, std::string_view swatch) {
    if (path.empty()) return;
    paths_ += concat("<path class=", style, " d='", path, "'/>");
    legend_ += concat("<span><svg aria-hidden=true><path class=", style, " d='", swatch, "'/></svg>", name, "</span>");
  }

  void mark_restarts() {
    std::string path;
    const std::span<const Slot> slots = timeline_.slots();
    for (std::size_t i = 0; i < slots.size(); ++i) {
      if (slots[i].restarted) path += concat("M", coordinate(x_of(timeline_.slot_begin(i))), " 0v1000");
    }
    add("restart", "restart", path, "M8 -1v12");
  }

  const Timeline& timeline_;
  Position end_;
  std::vector<Tick> y_ticks_;
  Scale scale_;
  std::string paths_;
  std::string legend_;
};

std::string slot_text(const Timeline& timeline) {
  if (timeline.axis().clock() != TimeBasis::none) return "each " + duration_text(timeline.slot_width());
  const std::int64_t pauses = (timeline.slot_width() + Axis::kStep / 2) / Axis::kStep;
  return pauses > 1 ? "each " + counted(pauses, "pause") : "each pause";
}

}  // namespace

std::string pause_chart(const Timeline& timeline) {
  Nanos least = 0;
  Nanos most = 0;
  const auto cover = [&](Nanos duration) {
    least = least_reading(least, duration);
    most = std::max(most, duration);
  };
  for (const Slot& slot : timeline.slots()) {
    std::ranges::for_each(slot.longest_pause.items, cover);
    cover(slot.longest_stall);
  }
  if (most == 0) return {};

  Chart chart(timeline, duration_ticks(least, most), Scale::logarithmic);
  chart.dots("stall", "allocation stall", [](const Slot& slot) { return slot.longest_stall; });
  // The heavier kinds are drawn on top.
  for (const PauseKind kind : {PauseKind::young, PauseKind::cycle, PauseKind::mixed, PauseKind::full}) {
    chart.dots(name_of(kind), name_of(kind), [kind](const Slot& slot) { return slot.longest_pause[kind]; });
  }
  return std::move(chart).finish("Pauses", "longest in " + slot_text(timeline));
}

std::string heap_chart(const Timeline& timeline) {
  Bytes most = 0;
  for (const Slot& slot : timeline.slots()) {
    most = std::max({most, slot.most_before, slot.least_after, slot.least_live, slot.committed});
  }
  if (most == 0) return {};
  // A maximum far above anything used would flatten the rest.
  const Bytes heap_max = std::ranges::max(timeline.slots(), {}, &Slot::heap_max).heap_max;
  const bool shows_max = heap_max / 4 <= most;

  Chart chart(timeline, size_ticks(shows_max ? std::max(most, heap_max) : most), Scale::linear);
  chart.line("before", "before GC", &Slot::most_before);
  chart.line("after", "after GC", &Slot::least_after);
  chart.line("committed", "committed", &Slot::committed);
  if (shows_max) chart.line("limit", "maximum", &Slot::heap_max);
  chart.dots("live", "live set", [](const Slot& slot) { return slot.least_live; });
  return std::move(chart).finish("Heap", "extremes of " + slot_text(timeline));
}

}  // namespace gctail::report
