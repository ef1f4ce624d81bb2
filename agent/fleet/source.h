// One configured path or glob, and the JVMs that it finds.
//
// Files that give the same labels are runs of one JVM where they follow each other, and separate JVMs (`app`, `app-2`)
// where they overlap. A file taken for finished lies dormant with its position, so a wrong guess loses nothing.
#pragma once

#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "agent/fleet/admission.h"
#include "agent/fleet/jvm.h"
#include "tail/find/pattern.h"

namespace gctail {

using Jvms = std::vector<std::unique_ptr<Jvm>>;

class Source final : private Watcher::Listener {
 public:
  // `known` is there where a checkpoint or an earlier configuration had this path.
  Source(Roster& roster, config::Source settings, const std::optional<SourceRecord>& known);

  // Takes over the JVMs that this path had found. True where the buckets of their counts changed.
  bool adopt(Jvms& orphans);
  void release(Jvms& orphans);
  // Looks for new files. The first scan also takes from `orphans` what continues a file or a series.
  void scan(Jvms& orphans);
  void expire(Nanos now);

  const std::string& path() const { return record_.path; }
  const SourceRecord& record() const { return record_; }
  const Jvms& jvms() const { return jvms_; }
  // Why the last scan found nothing, or not everything.
  const std::string& problem() const { return reported_problem_; }
  // It stands for one JVM that should be there, and not for whatever turns up.
  bool is_named() const;
  bool wants_scan() const { return wants_scan_; }
  // No scan can find more.
  bool is_settled() const { return literal_ && !jvms_.empty() && settings_.safepoint_path.empty(); }
  // Files from before the agent's start still wait for their turn.
  bool has_backlog() const { return has_backlog_; }
  // A JVM's queue of runs was full, so the next scan has more to admit.
  bool left_files_waiting() const { return left_files_waiting_; }
  bool reached_limit() const { return reached_limit_; }

 private:
  struct Scan;

  bool concerns(std::string_view /*name*/) const override { return true; }
  void on_change(Change /*change*/) override { wants_scan_ = true; }

  std::vector<tail::Match> find_matches();
  void note_truncation(const tail::Pattern::Expansion& found);
  void forget_unlisted(const std::vector<tail::Match>& matches);
  void adopt_reader_of(const tail::Match& match, Jvms& orphans);
  bool may_displace(const Labels& labels) const;
  void admit(const tail::Match& match, Candidate candidate, Scan& scan);
  Jvm* find_vacancy(const Labels& labels, const tail::Match& match, bool was_dormant) const;
  Jvm* add_jvm(JvmOrigin origin, Jvms& orphans);
  std::string safepoint_family(const std::vector<Capture>& captures, Scan& scan) const;

  Roster& roster_;
  config::Source settings_;
  SourceRecord record_;
  tail::Pattern pattern_;
  bool literal_;
  bool skips_history_;  // in the first scan
  bool has_backlog_ = true;
  bool left_files_waiting_ = false;
  bool wants_scan_ = false;
  bool reached_limit_ = false;
  std::string reported_problem_;
  Jvms jvms_;
};

}  // namespace gctail
