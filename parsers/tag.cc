#include "parsers/tag.h"

namespace gctail {
namespace {

// Moves the cursor to the value of the attribute `name`. The search ends when only `left` bytes are left.
[[gnu::always_inline]] inline bool seek_value(Cursor& cursor, std::string_view name, std::size_t left) {
  while (cursor.left() > left) {
    const auto lead = cursor.until('"');  // ` name=`
    if (!lead) return false;
    if (lead->size() >= name.size() + 2) {
      const char* const own = lead->data() + lead->size() - name.size() - 1;
      if (own[-1] == ' ' && same_bytes(own, name.data(), name.size())) return true;
    }
    if (!cursor.until('"')) return false;
  }
  return false;
}

}  // namespace

Cursor Tag::search(std::string_view name) const {
  if (Cursor later = unread_; seek_value(later, name, 0)) return later;
  if (Cursor earlier(rest_); seek_value(earlier, name, unread_.left())) return earlier;
  return Cursor(rest_.substr(rest_.size()));
}

}  // namespace gctail
