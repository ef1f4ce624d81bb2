#include "tail/follow/ledger.h"

#include <algorithm>

#include "tail/follow/identity.h"

namespace gctail::tail {
namespace {

constexpr int kAbsencesToForget = 3;
constexpr std::size_t kKeptWhenGone = 2;  // a symbolic link may be turned back

// For a file that was read under the same identity.
std::optional<FileMark> progress_in(LogFile& file, const FileMark& mark) {
  if (!file.is_gzip()) return compare(file, mark) == Likeness::covers ? std::optional(mark) : std::nullopt;
  const bool is_same = file.size() == mark.offset && compare_head(file, mark) == Likeness::covers;
  return is_same ? std::optional(mark) : std::nullopt;
}

// For a file that may be a copy, compressed or not. Runs of a JVM begin alike, so a short mark is believed only if its
// own file has gone.
std::optional<FileMark> progress_in_copy(LogFile& file, FileMark mark, bool is_gone) {
  const bool is_believed = is_distinctive(mark) || (is_gone && has_content(mark) && file.size() <= mark.offset);
  if (!is_believed) return std::nullopt;
  if (file.is_gzip() && file.size() == mark.offset) {
    if (compare_head(file, mark) != Likeness::covers) return std::nullopt;
  } else if (file.size() < mark.offset || compare(file, mark) != Likeness::covers) {
    return std::nullopt;
  }
  mark.inode = file.info().id.inode;
  mark.born = file.info().id.born;
  return mark;
}

}  // namespace

Ledger::Ledger(const std::vector<FileMark>& marks) {
  for (const FileMark& mark : marks) {
    if (is_plausible(mark) && entries_.size() < 2 * Family::kMaxMembers) entries_.push_back({.mark = mark});
  }
}

void Ledger::add(const FileMark& mark, const std::optional<FileInfo>& seen) {
  const Entry entry{.mark = mark, .seen = seen};
  remove(id_of(mark));
  entries_.push_back(entry);
}

void Ledger::remove(FileId id) {
  std::erase_if(entries_, [id](const Entry& entry) { return id_of(entry.mark) == id; });
}

const FileMark* Ledger::find(FileId id) const {
  const auto found = std::ranges::find(entries_, id, [](const Entry& entry) { return id_of(entry.mark); });
  return found == entries_.end() ? nullptr : &found->mark;
}

bool Ledger::is_unchanged(const FileInfo& info) const {
  return std::ranges::any_of(entries_, [&info](const Entry& entry) { return entry.seen == info; });
}

void Ledger::take_stock(const std::vector<Member>& members) {
  if (members.empty()) return;  // perhaps a volume is not mounted
  std::size_t gone = 0;
  for (Entry& entry : entries_) {
    const auto member = std::ranges::find(members, id_of(entry.mark), [](const Member& m) { return m.info.id; });
    const bool is_there = member != members.end();
    entry.has_name = is_there && !member->path.empty();
    entry.absences = is_there ? 0 : std::min(entry.absences + 1, kAbsencesToForget);
    if (entry.absences == kAbsencesToForget) ++gone;
  }
  std::erase_if(entries_,
                [&gone](const Entry& entry) { return entry.absences == kAbsencesToForget && gone-- > kKeptWhenGone; });
}

std::optional<FileMark> Ledger::recognise(LogFile& file, Role role) {
  if (const FileMark* own = find(file.info().id)) {
    if (const auto mark = progress_in(file, *own)) return mark;
    remove(file.info().id);
  }
  std::optional<FileMark> best;
  for (const Entry& entry : entries_) {
    const bool is_gone = !entry.has_name;
    if (role != Role::archive && !(is_gone && is_distinctive(entry.mark))) continue;
    const auto mark = progress_in_copy(file, entry.mark, is_gone);
    if (mark && (!best || mark->offset > best->offset)) best = mark;
  }
  return best;
}

std::vector<FileMark> Ledger::save() const {
  std::vector<FileMark> marks;
  marks.reserve(entries_.size());
  for (const Entry& entry : entries_) marks.push_back(entry.mark);
  return marks;
}

}  // namespace gctail::tail
