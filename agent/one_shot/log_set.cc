#include "agent/one_shot/log_set.h"

#include "agent/log_role.h"
#include "agent/one_shot/file_order.h"
#include "base/log.h"

namespace gctail {
namespace {

struct PauseSpotter final : SinkFor<PauseSpotter> {
  explicit PauseSpotter(EventSink& sink) : next(sink) {}

  template <class Event>
  void handle(const Event& event) {
    seen |= std::is_same_v<Event, Pause>;
    next.on(event);
  }

  EventSink& next;
  bool seen = false;
};

}  // namespace

LogSetResult read_log_set(const std::vector<std::string>& files, std::size_t max_line_bytes, EventSink& sink,
                          const ReadHooks& hooks) {
  LogSetResult result;
  std::vector<std::string> complaints;
  const auto read_all = [&](const std::vector<std::string>& parts, LogRole role, EventSink& next) {
    RoleFilter filter(role, next);
    FileReader reader(max_line_bytes, filter.sink(), hooks);
    for (const std::string& file : parts) {
      const ReadResult part = reader.read(file);
      result.read.lines += part.lines;
      result.read.foreign_lines += part.foreign_lines;
      const std::string name = file == "-" ? "standard input" : file;
      if (!part.error.empty()) {
        result.status = ExitStatus::failure;
        complaints.push_back(part.error);
      } else if (!part.is_gc_log() && (part.lines > 0 || files.size() == 1)) {
        complaints.push_back(name +
                             " is not a GC log: " + (part.lines > 0 ? "no line is in a known format" : "it is empty"));
      }
    }
    reader.finish();
  };

  const FileOrder order = order_files(files, max_line_bytes);
  if (order.safepoint_logs.empty()) {
    read_all(order.gc_logs, LogRole::only_log, sink);
  } else {
    PauseSpotter pauses(sink);
    read_all(order.gc_logs, LogRole::gc_log, pauses);
    read_all(order.safepoint_logs, pauses.seen ? LogRole::safepoint_log : LogRole::safepoint_and_pauses, sink);
  }

  if (!result.read.is_gc_log()) {
    result.status = ExitStatus::failure;
    if (complaints.empty()) complaints.emplace_back("the input is not a GC log: every file is empty");
  }
  for (const std::string& complaint : complaints) log::complain(complaint);
  return result;
}

}  // namespace gctail
