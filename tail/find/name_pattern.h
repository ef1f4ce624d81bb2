// Matches the name of one file or folder against one component of a path, such as gc-{app}-%p.log.
#pragma once

#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "base/path_grammar.h"

namespace gctail::tail {

struct NameMatch {
  std::map<std::string, std::string> captures;
  std::string with_sequence;  // The name, with %seq or # in place of the ring number.
  std::string without_run;    // The name, with "%seq" in place of all that changes from run to run.
  std::size_t pinned = 0;     // The pattern asked for this many bytes, so they cannot be an archive's suffix.
};

class NamePattern {
 public:
  // %seq and # are tokens only in the name of a file.
  NamePattern(std::string_view text, bool is_file);

  // Returns true if it has no wildcard, capture or token, apart from %seq and #.
  bool is_literal() const;
  // Returns a literal pattern's text without its escapes.
  std::string literal() const;
  std::optional<NameMatch> match(std::string_view name) const;

 private:
  std::vector<PathPiece> pieces_;  // Neighbouring characters are joined into one piece.
};

}  // namespace gctail::tail
