// The inside of a Follower. A poll alternates between two jobs: a scan finds out what each file is and what waits to be
// read, and a step reads, or moves on to a file that waits.
#pragma once

#include "tail/find/family.h"
#include "tail/follow/follower.h"
#include "tail/follow/history.h"
#include "tail/follow/ledger.h"
#include "tail/follow/lookout.h"
#include "tail/follow/stream.h"
#include "tail/follow/survey.h"

namespace gctail::tail {

class Follower::Impl {
 public:
  Impl(std::string path, const FollowerState& saved, const FollowOptions& options);

  bool poll(std::size_t budget, FollowSink& sink);
  void rescan() { is_scan_due_ = true; }
  const Stream* stream(std::size_t number) const;
  const FollowStatus& status() const { return status_; }
  const Family& family() const { return family_; }
  FollowerState save() const;

 private:
  Stream* main() { return !streams_.empty() && streams_.front().number() == 0 ? &streams_.front() : nullptr; }
  Stream& add_stream(StreamState state);
  bool work(std::size_t budget, FollowSink& sink);
  void give_up(const ReadError& error);
  void update_status();

  // follower_scan.cc
  void look();
  void scan();
  bool try_survey();
  bool fix_boundary(Survey& survey);
  bool relocate_streams(Survey& survey);
  void accept(Survey& survey, Survey::Findings findings, const Listing& listing);

  // follower_read.cc
  std::optional<std::size_t> step(std::size_t limit, FollowSink& sink);
  std::optional<std::size_t> read_history(std::size_t limit, FollowSink& sink);
  std::shared_ptr<LogFile> open(const Unread& unread);
  bool take_successor(FollowSink& sink);
  void adopt(std::shared_ptr<LogFile> file, const Unread& next, FollowSink& sink);
  bool wait_for_successor();
  bool open_side_stream(FollowSink& sink);
  bool scan_first();
  void finish_file(const Stream& stream);
  void end_side_stream(std::size_t index, FollowSink& sink);
  void close_idle(FollowSink& sink);

  FollowOptions options_;
  Family family_;
  Ledger finished_;
  Lookout lookout_;
  std::vector<Stream> streams_;  // by number
  Survey::Findings waiting_;
  std::optional<History> history_;
  bool is_boundary_pending_;
  bool is_history_pending_;
  WallTime history_until_;
  bool is_scan_due_ = true;
  bool is_scan_fresh_ = false;  // nothing has been read since the last scan
  bool is_blocked_ = false;     // by an error, until the next poll
  bool is_overwrite_reported_ = false;
  std::optional<SteadyClock::time_point> held_up_since_;
  int failed_scans_ = 0;
  std::size_t turn_ = 0;
  FollowStatus status_;
};

}  // namespace gctail::tail
