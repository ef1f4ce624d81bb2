#include "agent/one_shot/log_set.h"

#include <fmt/format.h>

#include "agent/log_role.h"
#include "agent/one_shot/file_order.h"
#include "base/log.h"

namespace gctail {

LogSetResult read_log_set(const std::vector<std::string>& files, std::size_t max_line_bytes, EventSink& sink,
                          const ReadHooks& hooks) {
  LogSetResult result;
  std::vector<std::string> complaints;
  PauseEvidence evidence;
  const auto read_all = [&](const std::vector<std::string>& parts, LogRole role) {
    RoleFilter filter(role, evidence, sink);
    FileReader reader(max_line_bytes, filter.sink(), hooks);
    for (const std::string& file : parts) {
      const ReadResult part = reader.read(file);
      result.read.lines += part.lines;
      result.read.foreign_lines += part.foreign_lines;
      if (!part.error.empty()) {
        result.status = ExitStatus::failure;
        complaints.push_back(part.error);
      } else if (!part.is_gc_log() && (part.lines > 0 || files.size() == 1)) {
        const char* reason = part.lines > 0 ? "no line is in a known format" : "it is empty";
        complaints.push_back(fmt::format("{} is not a GC log: {}", file == "-" ? "standard input" : file, reason));
      }
    }
    reader.finish();
  };

  const FileOrder order = order_files(files, max_line_bytes);
  read_all(order.gc_logs, order.safepoint_logs.empty() ? LogRole::only_log : LogRole::gc_log);
  read_all(order.safepoint_logs, evidence.role_of_safepoint_log());

  if (!result.read.is_gc_log()) {
    result.status = ExitStatus::failure;
    if (complaints.empty()) complaints.emplace_back("the input is not a GC log: every file is empty");
  }
  for (const std::string& complaint : complaints) log::complain(complaint);
  return result;
}

}  // namespace gctail
