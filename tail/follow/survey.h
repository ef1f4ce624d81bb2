// Looks at a family once and says what each file is: one being read, one already read, a copy, or something to read.
//
// It goes by identity and content rather than by the names of a particular writer, so that one set of rules serves
// the JVMs' rings, logrotate, container runtimes and people, in any mixture.
#pragma once

#include <memory>
#include <string>
#include <vector>

#include "tail/find/family.h"
#include "tail/follow/ledger.h"
#include "tail/follow/log_file.h"
#include "tail/follow/stream.h"

namespace gctail::tail {

// A file with something unread in it.
struct Unread {
  Member member;
  FileMark mark;  // where to start
  std::int64_t size = 0;
  bool is_copy = false;  // of what the base held before it was truncated
  std::string problem;   // why it could not be looked into, and so must not be read yet
};

class Survey {
 public:
  struct Findings {
    std::vector<Unread> successors;  // for stream 0, in order
    std::vector<Unread> beside;      // written at the same time as stream 0's file
    std::optional<Member> empty_live_file;
    bool has_overwritten_file = false;
  };

  // `open_files` are those the caller holds; any that have lost their name are added to `members`.
  Survey(std::vector<Member> members, const std::vector<std::shared_ptr<LogFile>>& open_files, Ledger& finished);

  const std::vector<Member>& members() const { return members_; }
  const Member* member_of(FileId id) const;
  // Null on failure, which makes problem() or is_stale() say so.
  std::shared_ptr<LogFile> open(const Member& member);

  // Marks everything as read. Returns the state of stream 0 at the end of the newest file, if there is one.
  std::optional<StreamState> skip_history();
  // Gives a stream that has no file the marked one, or its copy. False if that has to be tried again.
  bool relocate(Stream& stream, const std::vector<Stream>& streams);
  std::shared_ptr<LogFile> find_content(const FileMark& mark);
  Findings classify(std::vector<Stream>& streams, WallTime history_until);

  const std::string& problem() const { return problem_; }
  // Did a file move while it was being looked at?
  bool is_stale() const { return is_stale_; }

 private:
  bool relocate_to_copy(Stream& stream, const std::vector<Stream>& streams);
  bool is_overwritten(LogFile& file);
  bool is_copy(LogFile& file, std::vector<Stream>& streams);
  std::optional<Unread> examine(const Member& member, std::vector<Stream>& streams, Findings& findings);
  std::optional<Unread> examine_content(LogFile& file, Unread unread, std::vector<Stream>& streams, Findings& findings);
  void arrange(const Stream* main, WallTime history_until, Findings& findings);
  void set_aside(const Member& member);

  std::vector<Member> members_;
  std::vector<std::shared_ptr<LogFile>> open_files_;
  Ledger& finished_;
  std::string problem_;
  bool is_stale_ = false;
};

}  // namespace gctail::tail
