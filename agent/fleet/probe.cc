#include "agent/fleet/probe.h"

#include "agent/fleet/input.h"

namespace gctail {
namespace {

// Above the most history that a follower delivers, so that each look gets further.
constexpr int kProbeTurns = 512;
constexpr std::size_t kBytesPerProbeTurn = std::size_t{16} * 1024;

struct GcLineSpotter final : tail::FollowSink {
  void on_origin(const tail::Origin& origin) override { in_history = origin.history; }
  void on_line(std::string_view line) override {
    Discard discard;
    const bool is_gc_line = parser.parse(line, discard) != Outcome::foreign;
    saw_gc_line |= is_gc_line;
    saw_new_line |= !in_history;
    saw_new_gc_line |= is_gc_line && !in_history;
  }
  void on_dropped_line(std::string_view /*head*/) override {}
  void on_seam(bool /*bytes_lost*/) override {}
  void on_stream_end(std::size_t /*stream*/) override {}

  LogParser parser;
  bool in_history = false;
  bool saw_gc_line = false;
  bool saw_new_line = false;
  bool saw_new_gc_line = false;
};

}  // namespace

bool has_gc_line(DormantLog& log, tail::Start start, bool only_new, std::size_t max_line_bytes) {
  const auto input = open_input(log.family, log.position, start, max_line_bytes);
  log.position = input->save();
  GcLineSpotter spotter;
  if (!log.streams.empty()) spotter.parser = log.streams.front().parser;

  bool more = true;
  for (int turn = 0; more && turn < kProbeTurns; ++turn) {
    more = input->poll(kBytesPerProbeTurn, spotter);
    if (only_new ? spotter.saw_new_gc_line : spotter.saw_gc_line) return true;
  }
  if (!input->status().problem.empty()) return true;
  // GC history that nothing follows yet is left unread: it will give the JVM's identity.
  if (spotter.saw_new_line || !spotter.saw_gc_line) log.position = input->save();
  if (more) log.modified = 0;
  return false;
}

}  // namespace gctail
