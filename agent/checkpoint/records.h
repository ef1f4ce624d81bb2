// What a checkpoint holds. The names in fields() are the permanent schema, which docs/checkpoint.md describes. Add to
// them, and never rename one. Only the state inside a parser may change its names, with a migration.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "agent/held_folder.h"
#include "metrics/heap_flow.h"
#include "metrics/perf_totals.h"
#include "metrics/totals.h"
#include "parsers/log_parser.h"
#include "process/process.h"
#include "tail/follow/follower_state.h"

namespace gctail {

// How far the lines of one writer have been parsed. A family of files has one stream, unless two JVMs write to it.
struct StreamRecord {
  std::size_t number = 0;
  bool in_history = false;
  LogParser parser;
  HeapFlow heap_flow;

  void fields(auto& archive) {
    archive("number", number);
    archive("in_history", in_history);
    archive("parser", parser);
    archive("heap_flow", heap_flow);
  }
};

// A pause that has begun and not ended.
struct OpenPause {
  std::int64_t serial = 0;  // The number of pauses and restarts before it, which tells it from the next one.
  Optional<Nanos> since;    // Empty if the pause was found in an old log, whose JVM may have been killed.

  void fields(auto& archive) {
    archive("serial", serial);
    archive("since", since);
  }
};

struct LogRecord {
  std::string family;
  std::optional<tail::FollowerState> position;  // Standard input has none.
  std::vector<StreamRecord> streams;
  std::optional<OpenPause> open_pause;
  std::optional<FolderRecord>
      folder;  // If this is set, the log must be opened through that folder, and never by its path.

  void fields(auto& archive) {
    archive("family", family);
    archive("position", position);
    archive("streams", streams);
    archive("open_pause", open_pause);
    archive("folder", folder);
  }
};

struct Capture {
  std::string name;
  std::string value;

  void fields(auto& archive) {
    archive("name", name);
    archive("value", value);
  }
};

// This stands in for the path of a source if a JVM was found among the processes. No absolute path looks like it.
inline constexpr std::string_view kProcessSource = "processes";

// A JVM's present process, or its last one.
struct ProcessRecord {
  process::ProcessKey key;
  WallTime start_time = 0;
  Optional<Nanos> ended_at;
  Optional<std::int64_t>
      earlier_exits;  // If the JVM's exits still add up to this, then this process's is not among them.
  bool has_log = false;
  bool has_proven_log = false;
  std::string version;
  Collector collector = Collector::unknown;
  Optional<Bytes> heap_max;
  PerfTotals perf_totals;  // These cover every process of the JVM.
  PerfTotals last_perf;    // This process's counters stood here when they were last read.

  void fields(auto& archive) {
    archive("key", key);
    archive("start_time", start_time);
    archive("ended_at", ended_at);
    archive("earlier_exits", earlier_exits);
    archive("has_log", has_log);
    archive("has_proven_log", has_proven_log);
    archive("version", version);
    archive("collector", collector);
    archive("heap_max", heap_max);
    archive("perf_totals", perf_totals);
    archive("last_perf", last_perf);
  }
};

// How a JVM was found. Its labels follow from this and the configuration.
struct JvmOrigin {
  std::string source;  // This is the configured path, made absolute.
  std::vector<Capture> captures;
  std::string default_name;
  std::int64_t slot = 1;  // This tells apart JVMs that would have the same labels.

  void fields(auto& archive) {
    archive("source", source);
    archive("captures", captures);
    archive("default_name", default_name);
    archive("slot", slot);
  }
};

struct JvmRecord {
  JvmOrigin origin;
  std::vector<Capture> labels;  // As last exported, so that the series goes on if only the source's path changes.
  Totals totals;
  std::vector<LogRecord> logs;  // The log that is being read, then those that wait behind it.
  std::optional<LogRecord> safepoint_log;
  // The log was there and the agent was not shutting down, so it may have read more than this record shows.
  bool may_have_read_on = false;
  std::optional<ProcessRecord> process;
  std::optional<std::string> timeline;  // This is the status page's recent past, as TimelineWriter::save() gives it.

  void fields(auto& archive) {
    archive("origin", origin);
    archive("labels", labels);
    archive("totals", totals);
    archive("logs", logs);
    archive("safepoint_log", safepoint_log);
    archive("may_have_read_on", may_have_read_on);
    archive("process", process);
    archive("timeline", timeline);
  }
};

// The file that had a family's own name when the family was last looked at.
struct SeenFile {
  std::uint64_t inode = 0;
  WallTime born = 0;
  std::int64_t size = 0;

  bool operator==(const SeenFile&) const = default;
  tail::FileMark end() const { return {.inode = inode, .born = born, .start = size, .offset = size}; }

  void fields(auto& archive) {
    archive("inode", inode);
    archive("born", born);
    archive("size", size);
  }
};

// A family that is not open, because it was succeeded or idle, is no GC log, or found no room. It is looked at again
// if it changes.
struct DormantLog {
  std::string family;
  std::string source;
  Nanos modified = 0;
  std::optional<tail::FollowerState> position;  // Empty if the log was never opened. Its history then ends with `file`.
  std::optional<Identity> identity;
  std::vector<StreamRecord> streams;  // Kept only if the log stopped in the middle of a pause.
  std::optional<SeenFile> file;
  bool waits_for_room = false;
  bool has_backlog = false;    // GC lines are known to lie beyond the position.
  Optional<Nanos> gone_since;  // Its source has not listed it since then.

  void fields(auto& archive) {
    archive("family", family);
    archive("source", source);
    archive("modified", modified);
    archive("position", position);
    archive("identity", identity);
    archive("streams", streams);
    archive("file", file);
    archive("waits_for_room", waits_for_room);
    archive("has_backlog", has_backlog);
    archive("gone_since", gone_since);
  }
};

// A configured path that has been scanned. Any file that it matches and that is not on record is new.
struct SourceRecord {
  std::string path;
  // Files from before this time are history all the same: the first scan could not list them, or their records have
  // been dropped.
  Nanos horizon = 0;

  void fields(auto& archive) {
    archive("path", path);
    archive("horizon", horizon);
  }
};

struct FleetRecord {
  std::vector<SourceRecord> sources;
  std::vector<JvmRecord> jvms;
  std::vector<DormantLog> dormant;
};

}  // namespace gctail
