// The files of a family that have been read to their end, or were there before it was followed.
//
// A list, because a time before which everything counts as read would fail when the clock is stepped, when mtimes are
// equal, and when an archive is compressed into a new file.
#pragma once

#include <optional>
#include <vector>

#include "tail/find/family.h"
#include "tail/follow/follower_state.h"
#include "tail/follow/log_file.h"

namespace gctail::tail {

class Ledger {
 public:
  Ledger() = default;
  explicit Ledger(const std::vector<FileMark>& marks);

  // `seen` is how the file looked when it was known to end at the mark.
  void add(const FileMark& mark, const std::optional<FileInfo>& seen);
  void remove(FileId id);
  const FileMark* find(FileId id) const;
  // Without opening it.
  bool is_unchanged(const FileInfo& info) const;

  // Notes which files are still there, and forgets those that have been gone for a while.
  void take_stock(const std::vector<Member>& members);
  // How much of `file` has been read, under this or another identity.
  std::optional<FileMark> recognise(LogFile& file, Role role);

  std::vector<FileMark> save() const;

 private:
  struct Entry {
    FileMark mark;
    std::optional<FileInfo> seen;
    bool has_name = true;
    int absences = 0;  // from successive listings
  };

  std::vector<Entry> entries_;  // oldest first
};

}  // namespace gctail::tail
