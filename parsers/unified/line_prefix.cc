#include "parsers/unified/line_prefix.h"

#include <algorithm>
#include <cstring>

#include "base/cursor.h"

namespace gctail::unified {
namespace {

constexpr std::string_view kBeforeId = "] GC(";

}  // namespace

bool LinePrefixReader::read_anew(std::string_view line) {
  shortest_line_ = kNoLine;
  prefix_.decorations = {};
  prefix_.at.gc_id.reset();
  prefix_.forget_head();
  if (!decoration_reader_.read(line, prefix_.decorations)) return false;

  size_ = prefix_.decorations.size;
  Cursor cursor(line.substr(size_));
  std::int64_t id = 0;
  if (cursor.eat("GC(") && cursor.read_integer(id) && cursor.eat(')') && (cursor.eat(' ') || cursor.done())) {
    prefix_.at.gc_id = id;
    size_ = line.size() - cursor.left();
    remember(line.substr(0, size_));
  }
  return true;
}

void LinePrefixReader::remember(std::string_view text) {
  const Decorations& decorations = prefix_.decorations;
  const bool untagged = decorations.topic == Topic::untagged;
  if (decorations.size < 2 || !text.ends_with(' ')) return;
  if (!untagged && (decorations.topic != Topic::gc || !decorations.tags.starts_with(kFirstTag))) return;
  closing_at_ = decorations.size - 2;
  opening_size_ = untagged ? closing_at_ : decorations.tags.data() - text.data() + kFirstTag.size();
  if (opening_size_ > opening_.size() || text.size() - closing_at_ > closing_.size()) return;
  text.copy(opening_.data(), opening_size_);
  text.copy(closing_.data(), closing_.size(), closing_at_);
  shortest_line_ = size_;
}

bool LinePrefixReader::read_new_head(std::string_view line) {
  const std::size_t head_size = std::min(prefix_.decorations.head_size, opening_size_);
  if (!same_bytes(&line[head_size], opening_.data() + head_size, opening_size_ - head_size)) return false;
  if (!decoration_reader_.fits_layout(line)) return false;
  std::memcpy(opening_.data(), line.data(), opening_size_);
  prefix_.forget_head();
  return true;
}

bool LinePrefixReader::read_new_id(std::string_view line) {
  const std::string_view closing = line.substr(closing_at_, closing_.size());
  Cursor cursor(closing);
  std::int64_t id = 0;
  if (!cursor.eat(kBeforeId) || !cursor.read_integer(id) || !cursor.eat(") ")) return false;
  prefix_.at.gc_id = id;
  prefix_.followed = false;
  closing.copy(closing_.data(), closing.size());
  shortest_line_ = size_ = closing_at_ + closing.size() - cursor.left();
  return true;
}

}  // namespace gctail::unified
