// Finds the families that a path or a glob names.
//
// What the user typed may hold, in any component: * ? and [..]; {label} captures, which match like *, shortest first;
// HotSpot's %p %t %hn; and OpenJ9's %pid %uid %tick %job %jobid %asid %Y %y %m %d %H %M %S, with %seq or # in the
// file's name. A backslash makes the next character literal.
#pragma once

#include <map>
#include <string>
#include <string_view>
#include <vector>

#include "base/units.h"
#include "tail/find/name_pattern.h"

namespace gctail::tail {

struct Match {
  std::string family_path;  // what to hand to a Follower: archives are folded into their family
  std::map<std::string, std::string> captures;
  std::string stem;       // a default name for the JVM, stable across runs
  WallTime modified = 0;  // of its newest file
};

class Pattern {
 public:
  static constexpr std::size_t kMaxWatchDirs = 8192;

  struct Expansion {
    std::vector<Match> matches;           // oldest first
    bool truncated = false;               // older ones were left out
    std::vector<std::string> watch_dirs;  // existing directories in which a new match, or a way to one, could appear
    std::string problem;                  // the first directory that could not be listed, and why
  };

  explicit Pattern(std::string_view text);

  // Does it name exactly one family? %seq and # alone count as literal.
  bool is_literal() const;
  // For is_literal(); works whether or not the family exists.
  Match literal() const;
  // The newest `limit` families. Memory is bounded by `limit`, however many files there are.
  Expansion expand(std::size_t limit) const;

 private:
  class Walk;

  std::vector<NamePattern> components_;  // never empty
};

// A pattern that matches `text` alone.
std::string escaped(std::string_view text);

}  // namespace gctail::tail
