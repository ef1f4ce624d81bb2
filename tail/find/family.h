// Lists the files of a family, and puts them in the order in which they were written.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "base/files.h"
#include "tail/find/family_name.h"

namespace gctail::tail {

struct Member {
  std::string path;  // empty for an open file that has lost its name
  Place place;
  FileInfo info;
};

struct Listing {
  std::vector<Member> members;  // regular files, oldest first, each once
  std::string problem;
  bool is_usable = true;  // false if files may be missing from it
};

class Family {
 public:
  static constexpr std::size_t kMaxMembers = 2048;

  explicit Family(std::string path) : own_{.name = FamilyName(std::move(path))} {}

  const FamilyName& name() const { return own_.name; }
  Listing list();
  // Where the JVM may write next, given where it writes now, without any directory entry changing that we would see.
  std::vector<std::string> next_paths(const Member* live, const Listing& listing) const;
  std::vector<std::string> watch_paths() const;
  bool concerns(std::string_view file_name) const;

 private:
  // The names of one family in one directory, kept for as long as the directory does not change.
  struct Names {
    FamilyName name;
    std::vector<std::string> found;
    std::optional<FileInfo> settled_directory;
  };

  static void refresh(Names& names, Listing& listing);
  Listing list_once();

  Names own_;
  std::optional<Names> target_;  // where the path is a symbolic link, the JVM's archives lie beside its target
  std::vector<FileId> last_ids_;
};

// Clocks get stepped, so names are better evidence than times where they form an unbroken run after `previous`.
// Returns whether they do, and if so reorders `next`, which is a part of `all`.
bool order_by_name(const Member& previous, const std::vector<Member>& all, std::vector<const Member*>& next);

}  // namespace gctail::tail
