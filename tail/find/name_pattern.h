// Matches one component of a path against wildcards, {label} captures and the JVMs' own tokens.
#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace gctail::tail {

struct NameMatch {
  std::map<std::string, std::string> captures;
  std::string with_sequence;  // the name with %seq or # in place of the ring number
  std::string without_run;    // the name with "%seq" in place of all that changes from run to run
  std::size_t pinned = 0;     // so much of the name was asked for, and is not an archive's suffix
};

class NamePattern {
 public:
  // %seq and # are tokens only in the name of a file.
  NamePattern(std::string_view text, bool is_file);

  // Is it free of wildcards, captures and tokens, apart from %seq and #?
  bool is_literal() const;
  // For is_literal(): the text without its escapes.
  std::string literal() const;
  // Without all that varies: "gc-.log" for gc-%p.log.
  std::string fixed_text() const;
  std::optional<NameMatch> match(std::string_view name) const;

 private:
  enum class Kind : std::uint8_t { text, any, one_of, capture, token, sequence };
  struct Element {
    Kind kind;
    std::string text;  // the literal text, the set, the label, or the token's shape
  };
  class Matcher;

  bool take_special(std::string_view& text, bool is_file);

  std::vector<Element> elements_;
};

}  // namespace gctail::tail
