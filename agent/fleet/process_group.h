// The JVMs that are found among the machine's processes. It gives each process to a Jvm, and that Jvm the process's
// log.
//
// If a path or an earlier process has already led to the same log, the process joins that Jvm, so that no log is read
// twice. Otherwise it continues the series of an ended JVM with the same labels, or gets new ones.
#pragma once

#include <cstdint>
#include <map>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "agent/discovery/process_finder.h"
#include "agent/fleet/orphans.h"
#include "agent/fleet/room.h"
#include "process/exit_watch.h"

namespace gctail {

class ProcessGroup final : public JvmOwner {
 public:
  ProcessGroup(FleetRegistry& registry, process::ExitWatch& exits, const std::vector<SourceRecord>& known);
  ~ProcessGroup() override;

  // Takes the orphans that were found as processes, and gives all of its JVMs the present configuration's labels.
  // Returns true if the buckets of their counts changed.
  bool adopt(Orphans& orphans);
  // Scans for new processes and looks at the known ones, if that is due or `at_once`.
  void check(Nanos now, bool at_once);
  // Looks at the JVMs that are in a pause which is getting slow, or have just had one.
  void watch_pauses(Nanos now);
  // Call this once the paths have been scanned for the first time. No process gets a Jvm before that.
  void begin_admitting();

  const Jvms& jvms() const override { return jvms_; }
  void dismiss(Jvm& jvm) override;
  const SourceRecord& record() const { return *record_; }
  // Returns true until every process that ran at start-up has been dealt with.
  bool has_backlog() const { return !is_settled_; }
  bool reached_limit() const { return reached_limit_; }
  const std::string& problem() const { return finder_.problem(); }

 private:
  struct Tracked {
    Tracked(FleetRegistry& fleet, std::shared_ptr<JvmLook> first_look, std::int64_t its_user);
    Tracked(const Tracked&) = delete;
    Tracked& operator=(const Tracked&) = delete;
    ~Tracked();

    std::string lane() const { return "processes of " + std::to_string(user); }

    FleetRegistry& registry;
    std::shared_ptr<JvmLook> look;
    process::ProcessKey key;
    std::int64_t user;
    DiskCall call{registry.disks()};
    std::optional<process::ExitWatch::Entry> exit;
    Jvm* jvm = nullptr;
    bool log_was_read = false;  // Another Jvm has counted its log so far.
    bool has_exited = false;
  };

  // Says what a process does about its log.
  enum class Claim : std::uint8_t {
    keep,       // No other Jvm reads it.
    wait,       // Another Jvm is about to read it, or has a newer process.
    join,       // The process joins the Jvm that reads it.
    take_over,  // An ended JVM of another name reads it, and must give it up.
    share,      // Another running JVM's series count it, so this process goes by its own counters.
  };

  void take_scan(const std::vector<process::ScannedJvm>& found);
  SearchHints hints_for(const process::ProcessKey& key, bool is_new) const;
  bool has_room_for(std::int64_t user);
  void start_look(Tracked& tracked);
  void take_look(Tracked& tracked);
  void take_exit(Tracked& tracked);
  void admit(Tracked& tracked);
  Claim claim_on(const ProcessLog* log, const Jvm* reader, const Tracked& tracked) const;
  Jvm* reader_of(const ProcessLog& log, const Tracked& tracked) const;
  Jvm* own_jvm_for(const JvmLook& look);
  bool may_run(const process::ProcessKey& key) const;
  void attach(Tracked& tracked, Jvm& jvm);
  static bool owns(const Jvm& jvm) { return jvm.was_found_as_process(); }
  void settle_restored_jvms();
  void reopen_logs(Jvm& jvm);

  FleetRegistry& registry_;
  process::ExitWatch& exits_;
  Checkpointed<SourceRecord> record_;  // A JVM that started after its horizon has not been seen by any agent.
  ProcessFinder finder_;
  Jvms jvms_;
  std::map<std::int64_t, std::unique_ptr<Tracked>> tracked_;  // The key is the process id.
  std::vector<process::ProcessKey> running_;  // The last scan found these, whether or not they are tracked.
  std::map<const Jvm*, DiskCall> reopenings_;
  Nanos next_check_ = 0;
  bool admits_ = false;
  bool has_scanned_ = false;
  bool is_settled_ = false;
  bool reached_limit_ = false;
};

}  // namespace gctail
