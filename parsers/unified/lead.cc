#include "parsers/unified/lead.h"

#include <algorithm>
#include <cstring>

#include "base/cursor.h"

namespace gctail::unified {
namespace {

constexpr std::string_view kBeforeId = "] GC(";

}  // namespace

bool LeadReader::read_anew(std::string_view line) {
  shortest_line_ = kNoLine;
  lead_.prefix = {};
  lead_.at.gc_id.reset();
  lead_.forget_head();
  if (!decorations_.read(line, lead_.prefix)) return false;

  size_ = lead_.prefix.size;
  Cursor cursor(line.substr(size_));
  std::int64_t id = 0;
  if (cursor.eat("GC(") && cursor.read_integer(id) && cursor.eat(')') && (cursor.eat(' ') || cursor.done())) {
    lead_.at.gc_id = id;
    size_ = line.size() - cursor.left();
    remember(line.substr(0, size_));
  }
  return true;
}

void LeadReader::remember(std::string_view text) {
  const Prefix& prefix = lead_.prefix;
  const bool untagged = prefix.topic == Topic::untagged;
  if (prefix.size < 2 || !text.ends_with(' ')) return;
  if (!untagged && (prefix.topic != Topic::gc || !prefix.tags.starts_with(kFirstTag))) return;
  closing_at_ = prefix.size - 2;
  opening_size_ = untagged ? closing_at_ : prefix.tags.data() - text.data() + kFirstTag.size();
  if (opening_size_ > opening_.size() || text.size() - closing_at_ > closing_.size()) return;
  text.copy(opening_.data(), opening_size_);
  text.copy(closing_.data(), closing_.size(), closing_at_);
  shortest_line_ = size_;
}

[[gnu::noinline]] bool LeadReader::read_new_head(std::string_view line) {
  const std::size_t head_size = std::min(lead_.prefix.head_size, opening_size_);
  if (!same_bytes(&line[head_size], opening_.data() + head_size, opening_size_ - head_size)) return false;
  if (!decorations_.fits_layout(line)) return false;
  std::memcpy(opening_.data(), line.data(), opening_size_);
  lead_.forget_head();
  return true;
}

[[gnu::noinline]] bool LeadReader::read_new_id(std::string_view line) {
  const std::string_view closing = line.substr(closing_at_, closing_.size());
  Cursor cursor(closing);
  std::int64_t id = 0;
  if (!cursor.eat(kBeforeId) || !cursor.read_integer(id) || !cursor.eat(") ")) return false;
  lead_.at.gc_id = id;
  lead_.followed = false;
  closing.copy(closing_.data(), closing.size());
  shortest_line_ = size_ = closing_at_ + closing.size() - cursor.left();
  return true;
}

}  // namespace gctail::unified
