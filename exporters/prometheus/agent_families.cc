// The agent's figures about itself.
#include <sys/resource.h>
#include <unistd.h>

#include <chrono>
#include <filesystem>
#include <fstream>

#include "exporters/prometheus/exposition.h"
#include "exporters/prometheus/samples.h"
#include "exporters/prometheus/text_format.h"

namespace gctail {
namespace {

using prometheus::MetricType;

template <class Collect>
void write(std::string& out, const char* name, MetricType type, const char* help, Collect collect) {
  prometheus::MetricFamily family{name, help, type};
  const Labels none;
  Samples samples(&family, none);
  collect(samples);
  write_family(out, family);
}

void write_gauge(std::string& out, const char* name, const char* help, Optional<std::int64_t> value) {
  write(out, name, MetricType::Gauge, help, [&](Samples& samples) { samples.add(value); });
}

const Nanos kProcessStart = std::chrono::nanoseconds(std::chrono::system_clock::now().time_since_epoch()).count();

Nanos cpu_time() {
  timespec time{};
  clock_gettime(CLOCK_PROCESS_CPUTIME_ID, &time);
  return time.tv_sec * kSecond + time.tv_nsec;
}

Optional<std::int64_t> open_descriptors() {
  std::error_code error;
  std::int64_t count = -1;  // the listing's own
  for (std::filesystem::directory_iterator entry("/proc/self/fd", error), end; !error && entry != end;
       entry.increment(error)) {
    ++count;
  }
  return error ? std::nullopt : std::optional(count);
}

void write_process_metrics(std::string& out) {
  write(out, "process_cpu_seconds_total", MetricType::Counter, "User and system CPU time of the agent.",
        [](Samples& samples) { samples.add_seconds(cpu_time()); });
  write(out, "process_start_time_seconds", MetricType::Gauge, "When the agent started.",
        [](Samples& samples) { samples.add_seconds(kProcessStart); });

  std::int64_t virtual_pages = 0;
  std::int64_t resident_pages = 0;
  if (std::ifstream("/proc/self/statm") >> virtual_pages >> resident_pages) {
    const Bytes page = sysconf(_SC_PAGESIZE);
    write_gauge(out, "process_resident_memory_bytes", "Resident memory of the agent.", resident_pages * page);
    write_gauge(out, "process_virtual_memory_bytes", "Virtual memory of the agent.", virtual_pages * page);
  }
  write_gauge(out, "process_open_fds", "Open file descriptors.", open_descriptors());
  if (rlimit limit{}; getrlimit(RLIMIT_NOFILE, &limit) == 0 && limit.rlim_cur != RLIM_INFINITY) {
    write_gauge(out, "process_max_fds", "The limit on file descriptors.", static_cast<std::int64_t>(limit.rlim_cur));
  }
}

}  // namespace

std::string_view version() { return GCTAIL_VERSION; }

void write_build_info(std::string& out) {
  write(out, "gctail_build_info", MetricType::Gauge, "The agent's version; always 1.",
        [](Samples& samples) { samples.add(1, {{"version", version()}}); });
}

void write_agent_metrics(std::string& out, const AgentState& agent) {
  write_gauge(out, "gctail_sources", "Logs being followed, with those that have shown no GC line.", agent.sources);
  write(out, "gctail_limit_reached", MetricType::Gauge, "1 while JVMs are left out because of a configured limit.",
        [&](Samples& samples) {
          samples.add(agent.source_limit_reached ? 1 : 0, {{"limit", "max_sources"}});
          samples.add(agent.series_limit_reached ? 1 : 0, {{"limit", "max_series"}});
        });
  write_gauge(out, "gctail_polling", "1 while some log is read on a timer alone, without inotify.",
              agent.polling ? 1 : 0);
  write_gauge(out, "gctail_config_last_reload_successful", "0 where the last reload was refused.",
              agent.last_reload_succeeded ? 1 : 0);
  write(out, "gctail_checkpoint_failures_total", MetricType::Counter, "Checkpoints that could not be read or written.",
        [&](Samples& samples) { samples.add(agent.checkpoint_failures); });
  write_process_metrics(out);
}

}  // namespace gctail
