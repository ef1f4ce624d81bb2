// A cache of one piece of text and what it was parsed into. A JVM prints much the same words at each collection, such
// as " (Normal) (G1 Evacuation Pause)", and comparing them with the last ones is quicker than parsing them again.
#pragma once

#include <cstddef>
#include <string_view>

#include "base/bounded.h"
#include "base/cursor.h"

namespace gctail {

template <class Meaning, std::size_t MaxSize>
class Repeat {
 public:
  // If the words are longer than MaxSize, only the meaning is kept.
  void remember(std::string_view words, const Meaning& meaning) {
    words_.assign(words.size() <= MaxSize ? words : "");
    meaning_ = meaning;
  }

  bool empty() const { return words_.empty(); }
  // Advances past the remembered words if they come next.
  [[gnu::always_inline]] bool eat(Cursor& cursor) const { return !empty() && cursor.eat(words_.view()); }
  const Meaning& meaning() const { return meaning_; }

 private:
  BoundedString<MaxSize> words_;
  Meaning meaning_{};
};

}  // namespace gctail
