// What happened when, in fixed memory: the source of the charts and of the findings.
//
// Time is cut into slots of one width. When they run out, neighbours merge, which keeps sums and peaks exact. A recent
// timeline stops merging at about an hour and drops its oldest quarter instead. Rare events need more detail and less
// resolution, so they are kept for each quarter.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>
#include <vector>

#include "analysis/axis.h"

namespace gctail {

// A size of 0 means that the slot has no such reading: optionals would double the history of a thousand JVMs.
inline constexpr Bytes kReadingOfZero = 1;

struct Slot {
  EnumMap<PauseKind, Nanos> longest_pause;
  Nanos pause_time = 0;
  Nanos longest_stall = 0;
  Nanos stall_time = 0;
  Nanos cpu_time = 0;
  Nanos real_time = 0;  // of the pauses that `cpu_time` covers
  Bytes most_before = 0;
  Bytes least_after = 0;
  Bytes least_live = 0;
  Bytes committed = 0;
  Bytes heap_max = 0;
  Bytes allocated = 0;
  Bytes promoted = 0;
  bool restarted = false;

  void merge(const Slot& other);
};

enum class Sign : std::uint8_t {
  pause,
  undated_pause,
  long_pause,
  collection,  // a pause that is not part of a concurrent cycle
  pressure_full_gc,
  unexpected_full_gc,
  thrashing,
  explicit_full_gc,
  repeated_explicit,
  frequent_explicit,
  metaspace_gc,
  frequent_metaspace,
  humongous_gc,
  evacuation_failure,
  promotion_failure,
  concurrent_mode_failure,
  degenerated_cycle,
  out_of_memory,
  stall,
  slow_reach,
  long_other_safepoint,
  count
};

struct Occurrences {
  std::int64_t count = 0;
  Nanos time = 0;
  Nanos longest = 0;
  Position longest_at = 0;
  Position last = 0;

  void merge(const Occurrences& other);
};

enum class Gauge : std::uint8_t { after_gc, live };
constexpr auto names_of(Gauge /*tag*/) { return names("after_gc", "live"); }

// The range of a gauge's readings.
struct Level {
  Bytes least = 0;
  Bytes most = 0;
  Bytes last = 0;
};

class Timeline {
 public:
  enum class Extent : std::uint8_t {
    whole,   // every run, in 480 slots
    recent,  // the last 48 to 64 minutes of the present run, in 80 slots
  };
  explicit Timeline(Extent extent) : extent_(extent) {}

  void start_run(const Stamp& start);
  // Where an event lies. Makes room for it.
  Position place(const Stamp& at);
  Position place(const Pause& pause);
  // Null where `position` has left a recent timeline.
  Slot* slot_at(Position position) { return select(position) ? &slots_[selected_.slot] : nullptr; }
  void note(Sign sign, Position position, Nanos duration = 0);
  void note(Gauge gauge, Position position, Bytes size);

  bool empty() const { return slots_.empty(); }
  const Axis& axis() const { return axis_; }
  Position begin() const { return begin_; }
  Position end() const { return axis_.last(); }
  // At most a tenth of the pauses lack a stamp.
  bool is_mostly_dated() const;
  // From begin() to end() less the gaps between runs. Empty where the stamps do not support a rate.
  Optional<Nanos> running_time() const;

  // Those from begin() to end().
  std::span<const Slot> slots() const;
  Nanos slot_width() const { return width_; }
  Position slot_begin(std::size_t index) const { return origin_ + static_cast<Position>(index) * width_; }
  Occurrences occurrences(Sign sign) const;
  std::optional<Level> level(Gauge gauge) const;

 private:
  static constexpr std::size_t kQuarters = 4;
  static constexpr Nanos kRecentWidth = 48 * kSecond;
  static constexpr Nanos kFinestWidth = kRecentWidth / 4096;

  struct Quarter {
    std::array<Occurrences, static_cast<std::size_t>(Sign::count)> signs{};
    EnumMap<Gauge, std::optional<Level>> levels;
    void merge(const Quarter& other);
  };

  // The slot of the last event, which most of the next fall into as well.
  struct Selection {
    Position begin = 0;
    Position end = 0;
    std::size_t slot = 0;
    std::size_t quarter = 0;

    bool covers(Position position) const { return position >= begin && position < end; }
  };

  Nanos reach() const { return width_ * std::ssize(slots_); }
  bool holds(Position position) const { return !empty() && (position >= origin_ || !has_slid_); }
  // Of the nearest slot.
  std::size_t index_of(Position position) const;
  bool select(Position position) { return selected_.covers(position) || select_anew(position); }
  bool select_anew(Position position);
  // `lead` is how long the event lasted before its stamp.
  Position admit(Position position, Position previous_end, Nanos lead) {
    const bool has_room = is_dated_ && !run_is_new_ && selected_.covers(position);
    return has_room ? position : admit_anew(position, previous_end, lead);
  }
  Position admit_anew(Position position, Position previous_end, Nanos lead);
  void make_room(Position position);

  Extent extent_;
  Axis axis_;
  Position origin_ = 0;
  Position begin_ = 0;
  Nanos width_ = kFinestWidth;
  Nanos downtime_ = 0;
  bool run_is_new_ = true;
  bool is_dated_ = false;
  bool has_slid_ = false;
  std::vector<Slot> slots_;  // allocated at the first event
  std::vector<Quarter> quarters_;
  Selection selected_;
};

// The smaller of two sizes, where 0 is no reading.
constexpr Bytes least_reading(Bytes a, Bytes b) { return a == 0 || (b != 0 && b < a) ? b : a; }

}  // namespace gctail
