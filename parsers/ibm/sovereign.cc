#include "parsers/ibm/sovereign.h"

#include <algorithm>
#include <utility>

#include "parsers/text_date.h"

namespace gctail::ibm {
namespace {

enum class LineOwner : std::uint8_t { none, allocation_failure, concurrent, collection };

struct SovereignPrefix {
  LineOwner owner = LineOwner::none;
  Optional<std::int64_t> id;
};

// "<AF[4]: ", "<CON[2]: ", "<GC(6): ", or the same with no number.
SovereignPrefix read_prefix(Cursor& cursor) {
  cursor.skip_spaces();
  SovereignPrefix prefix;
  if (cursor.eat("<GC")) {
    prefix.owner = LineOwner::collection;
  } else if (cursor.eat("<AF")) {
    prefix.owner = LineOwner::allocation_failure;
  } else if (cursor.eat("<CON")) {
    prefix.owner = LineOwner::concurrent;
  } else {
    return {};
  }
  if (cursor.eat('(') || cursor.eat('[')) {
    prefix.id = cursor.integer();
    if (!prefix.id || !(cursor.eat(')') || cursor.eat(']'))) return {};
  }
  return cursor.eat(": ") ? prefix : SovereignPrefix{};
}

bool opens_block(const Cursor& cursor) {
  return cursor.sees("Allocation Failure. need ") || cursor.sees("Concurrent collection, (");
}

bool is_inside_block(const Cursor& cursor) {
  return cursor.sees("managing allocation failure, ") || cursor.sees("Concurrent collection, action=");
}

bool is_sovereign_noise(const Cursor& cursor) {
  constexpr std::string_view kNoise[] = {
      "freeing class ",
      "unloaded and freed ",
      "Bytes Traced ",
      "Expanded System Heap",
      "moved ",
      "need to expand",
      "expanded ",
      "wait for concurrent ",
      "mark stack overflow",
      "heap layout",
      "shrunk ",
      "shrinking ",
      "need to shrink",
      "Cards cleaning",
      "clearing all ",
      "tried to expand",
      "totally out of heap space",
      "Initiating ",
  };
  return std::ranges::any_of(kNoise, [&](std::string_view text) { return cursor.sees(text); });
}

// "mark: 71 ms, sweep: 17 ms, compact: 0 ms>"
Outcome read_phases(Cursor cursor, const Stamp& at, EventSink& sink) {
  for (const std::string_view name : {"mark", "sweep", "compact"}) {
    const auto duration = cursor.eat(name) && cursor.eat(": ") ? cursor.duration() : std::nullopt;
    if (!duration) return Outcome::unrecognised;
    if (*duration > 0) sink.on(SubPhase{.at = at, .phase = Phase::find_or_other(name), .duration = *duration});
    cursor.eat(", ");
  }
  return Outcome::parsed;
}

// "soft 0 (age >= 32), weak 4, final 248, phantom 0>"
Outcome read_sovereign_references(Cursor cursor, const Stamp& at, EventSink& sink) {
  using enum ReferenceType;
  for (const ReferenceType type : {soft, weak, final_ref, phantom}) {
    const auto count = cursor.skip_past(name_of(type)) && cursor.eat(' ') ? cursor.integer() : std::nullopt;
    if (count) sink.on(References{.at = at, .type = type, .cleared = count});
  }
  return Outcome::parsed;
}

}  // namespace

bool Sovereign::claims(std::string_view line) {
  Cursor cursor(line);
  const SovereignPrefix prefix = read_prefix(cursor);
  if (prefix.owner == LineOwner::none) return false;
  if (prefix.owner != LineOwner::collection) {
    return opens_block(cursor) || is_inside_block(cursor) || (cursor.eat("completed in ") && cursor.duration());
  }
  cursor.eat("GC cycle started ");
  return read_text_date(cursor.rest()) ||
         (prefix.id && cursor.eat("freed ") && cursor.integer() && cursor.eat(" bytes"));
}

Outcome Sovereign::parse(std::string_view line, EventSink& sink) {
  Cursor cursor(line);
  const SovereignPrefix prefix = read_prefix(cursor);
  if (prefix.owner == LineOwner::none) {
    return line.starts_with("<  Stop-the-allocations") ? Outcome::ignored : Outcome::foreign;
  }
  if (prefix.owner == LineOwner::collection) return read_collection(prefix.id, cursor, sink);
  return read_block(prefix.owner == LineOwner::concurrent, cursor, sink);
}

void Sovereign::flush(EventSink& sink) {
  if (!held_) return;
  pause_.kind = PauseKind::full;
  pause_.cause = Cause::find("System.gc()");
  emit_pause(sink);
}

void Sovereign::cross(Seam seam, EventSink& sink) {
  ids_.cross(seam);
  if (seam == Seam::rotation) return;
  flush(sink);
  in_block_ = collecting_ = false;
  pause_ = {};
}

Outcome Sovereign::read_block(bool concurrent, Cursor cursor, EventSink& sink) {
  if (opens_block(cursor)) {
    flush(sink);
    pause_ = {.announced = true};
    in_block_ = true;
    collecting_ = false;
  } else if (is_inside_block(cursor)) {
    in_block_ = true;
    held_ = false;
  } else if (cursor.eat("completed in ")) {
    in_block_ = false;
    const auto duration = cursor.duration();
    if (!duration) return Outcome::unrecognised;
    pause_.duration = *duration;
    pause_.kind = concurrent ? PauseKind::cycle : PauseKind::full;
    pause_.cause = Cause::find(concurrent ? "Concurrent Kickoff" : "Allocation Failure");
    if (concurrent) pause_.type = PauseType::find("Concurrent End");
    const Stamp at = pause_.at;
    emit_pause(sink);
    if (concurrent) {
      sink.on(Concurrent{.at = at, .phase = Phase::find_or_other("concurrent cycle"), .ends_cycle = true});
    }
  } else if (cursor.sees("insufficient heap space")) {
    pause_.failure = FailureType::out_of_memory;
    sink.on(Failure{.at = pause_.at, .type = FailureType::out_of_memory});
  } else {
    return is_sovereign_noise(cursor) ? Outcome::ignored : Outcome::foreign;
  }
  return Outcome::parsed;
}

Outcome Sovereign::read_collection(Optional<std::int64_t> id, Cursor cursor, EventSink& sink) {
  if (cursor.eat("freed ")) return id ? read_result(*id, cursor, sink) : Outcome::unrecognised;
  if (cursor.sees("mark: ")) return read_phases(cursor, pause_.at, sink);
  if (cursor.eat("refs: ")) return read_sovereign_references(cursor, pause_.at, sink);
  if (is_sovereign_noise(cursor)) return Outcome::ignored;
  const bool starts = cursor.eat("GC cycle started ");
  const auto time = read_text_date(cursor.rest());
  if (!starts && !time) return Outcome::foreign;
  flush(sink);
  if (std::exchange(collecting_, true)) {  // The JVM died in the last collection.
    in_block_ = false;
    pause_ = {};
  }
  if (!pause_.at.time) pause_.at = {.time = time, .zone_unknown = true};
  pause_.announced = true;
  return Outcome::parsed;
}

// "9 bytes, 75% free (3/4), in 88 ms>", or before 1.3.1 "9 bytes in 88 ms, 75% free (3/4)>"
Outcome Sovereign::read_result(std::int64_t id, Cursor cursor, EventSink& sink) {
  flush(sink);
  collecting_ = false;
  const auto freed = cursor.integer();
  Cursor timing = cursor;
  const auto duration = timing.skip_past(" in ") ? timing.duration() : std::nullopt;
  const auto free = cursor.skip_past("free (") ? cursor.integer() : std::nullopt;
  const auto total = cursor.eat('/') ? cursor.integer() : std::nullopt;
  if (!freed || !duration || !free || !total || *free > *total) return Outcome::unrecognised;

  if ((id == 1 && !identified_) || ids_.falls_to(std::max<std::int64_t>(id, 2))) {
    ids_ = {};
    identified_ = false;
    sink.on(JvmStart{{.time = pause_.at.time, .zone_unknown = true}});
  }
  ids_.advance(id, sink);
  pause_.at.gc_id = id;
  identify(sink);

  Memory memory{.at = pause_.at, .scope = Scope::whole};
  const Bytes used = *total - *free;
  const Usage heap{.before = used + *freed, .after = used, .committed = total};
  memory.areas[Area::heap] = heap;
  sink.on(memory);
  pause_.heap = {pause_.heap.before.value_or(*heap.before), heap.after, heap.committed};
  pause_.duration = *duration;
  held_ = !in_block_;
  return Outcome::parsed;
}

void Sovereign::identify(EventSink& sink) {
  if (!std::exchange(identified_, true)) sink.on(JvmInfo{.at = pause_.at, .collector = Collector::ibm_sovereign});
}

void Sovereign::emit_pause(EventSink& sink) {
  identify(sink);
  pause_.stamped_at_start = true;
  sink.on(pause_);
  pause_ = {};
  held_ = collecting_ = false;
}

}  // namespace gctail::ibm
