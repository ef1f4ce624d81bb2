// Some words of a log, and what they were read as. A JVM says much the same at each collection, and a comparison is
// quicker than a reading. This is a cache.
#pragma once

#include <cstddef>
#include <string_view>

#include "base/bounded.h"
#include "base/cursor.h"

namespace gctail {

template <class Meaning, std::size_t MaxSize>
class Repeat {
 public:
  // Of longer words only the meaning is kept.
  void remember(std::string_view words, const Meaning& meaning) {
    words_.assign(words.size() <= MaxSize ? words : "");
    meaning_ = meaning;
  }

  bool empty() const { return words_.empty(); }
  // Goes past the words, where they come next.
  [[gnu::always_inline]] bool eat(Cursor& cursor) const { return !empty() && cursor.eat(words_.view()); }
  const Meaning& meaning() const { return meaning_; }

 private:
  BoundedString<MaxSize> words_;
  Meaning meaning_{};
};

}  // namespace gctail
