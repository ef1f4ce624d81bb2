#include "tail/follow/survey.h"

#include <algorithm>
#include <array>
#include <cerrno>

#include "tail/follow/identity.h"

namespace gctail::tail {
namespace {

bool is_being_read(FileId id, const std::vector<Stream>& streams) {
  return std::ranges::any_of(streams, [id](const Stream& s) { return s.file() && s.file()->info().id == id; });
}

}  // namespace

Survey::Survey(std::vector<Member> members, const std::vector<std::shared_ptr<LogFile>>& open_files, Ledger& finished)
    : members_(std::move(members)), open_files_(open_files), finished_(finished) {
  for (const auto& file : open_files_) {
    file->refresh();
    if (const Member* member = member_of(file->info().id)) {
      if (!member->path.empty()) file->set_path(member->path);
      continue;
    }
    const auto later = std::ranges::find_if(members_, [&file](const Member& member) {
      return member.place.role == Role::base || member.info.modified > file->info().modified;
    });
    members_.insert(later, {.info = file->info()});
  }
  finished_.take_stock(members_);
}

const Member* Survey::member_of(FileId id) const {
  const auto found = std::ranges::find(members_, id, [](const Member& member) { return member.info.id; });
  return found == members_.end() ? nullptr : &*found;
}

std::shared_ptr<LogFile> Survey::open(const Member& member) {
  for (const auto& file : open_files_) {
    if (file->info().id == member.info.id) return file;
  }
  auto file = LogFile::open(member.path, member.info.id);
  if (file) return file;
  if (means_absent(errno)) {
    is_stale_ = true;
  } else {
    problem_ = describe_errno("open", member.path);
  }
  return nullptr;
}

// JDK 8 with one log file goes back to its start without truncating, so nothing marks the end of the new text.
bool Survey::is_overwritten(LogFile& file) {
  std::array<char, FileMark::kHeadBytes> buffer{};
  const std::string_view head = file.read(0, buffer);
  const std::string_view line = head.substr(0, head.find('\n'));
  if (!line.starts_with("File ") || line.find(" rotated at ") == std::string_view::npos) return false;
  problem_ =
      "cannot follow " + file.path() + ": the JVM overwrites it in place; set -XX:NumberOfGCLogFiles to 2 or more";
  return true;
}

void Survey::set_aside(const Member& member) {
  try {
    if (const auto file = open(member)) return finished_.add(mark_end(*file), file->info());
  } catch (const ReadError& error) {
    problem_ = error.what();
  }
  if (!is_stale_) finished_.add(mark_at(member.info.id, member.info.size), member.info);
}

std::optional<StreamState> Survey::skip_history() {
  const Member* newest = nullptr;
  for (const Member& member : members_) {
    if (member.info.size == 0) continue;
    set_aside(member);
    newest = &member;
  }
  if (newest == nullptr || is_stale_ || newest->path.ends_with(".gz")) return std::nullopt;
  StreamState state{.file = *finished_.find(newest->info.id), .modified = newest->info.modified};
  const auto file = open(*newest);
  state.truncated = file && is_overwritten(*file);
  finished_.remove(newest->info.id);
  return state;
}

bool Survey::relocate(Stream& stream, const std::vector<Stream>& streams) {
  const Member* own = member_of(id_of(stream.mark()));
  if (own != nullptr && !stream.state().truncated) {
    auto file = open(*own);
    if (!file) return false;
    if (compare(*file, stream.mark()) == Likeness::covers) {
      stream.resume_in(std::move(file));
      return true;
    }
  }
  return !has_content(stream.mark()) || relocate_to_copy(stream, streams);
}

bool Survey::relocate_to_copy(Stream& stream, const std::vector<Stream>& streams) {
  const FileMark mark = stream.mark();
  const bool was_truncated = member_of(id_of(mark)) != nullptr;
  std::shared_ptr<LogFile> best;
  bool is_first = true;
  for (const Member& member : members_) {
    const FileId id = member.info.id;
    if (id == id_of(mark) || member.info.size == 0 || is_being_read(id, streams)) continue;
    // Under a name that a JVM writes to, the same bytes mean that the volume was copied or remounted.
    const bool is_archive = member.place.role == Role::archive;
    if ((!is_archive && (was_truncated || !is_distinctive(mark))) || finished_.is_unchanged(member.info)) continue;
    auto file = open(member);
    if (!file) continue;
    if (const auto known = finished_.recognise(*file, member.place.role); known && known->offset == file->size()) {
      continue;
    }
    const Likeness likeness = compare(*file, mark);
    if (likeness == Likeness::covers && (!best || is_copy_of(*best, *file))) best = file;
    // The JVM wrote on between the copy and the truncation, and that was read in time.
    const bool is_evidence = !stream.state().copied || file->size() - mark.start >= FileMark::kOpeningBytes;
    if (likeness == Likeness::shorter && is_first && is_evidence && is_archive && (was_truncated || file->is_gzip())) {
      finished_.add(mark_end(*file), file->info());
      stream.note_copy();
    }
    is_first = false;
  }
  if (is_stale_) return false;
  if (!best) return true;
  if (was_truncated) stream.note_copy();
  finished_.remove(best->info().id);
  stream.resume_in(std::move(best));
  return true;
}

std::shared_ptr<LogFile> Survey::find_content(const FileMark& mark) {
  for (const Member& member : members_) {
    auto file = open(member);
    if (file && compare(*file, mark) == Likeness::covers) return file;
  }
  return nullptr;
}

// A copy counts as finished only once its original has been read that far: the rest may yet have to come from it.
bool Survey::is_copy(LogFile& file, std::vector<Stream>& streams) {
  for (Stream& stream : streams) {
    if (!stream.file() || stream.file()->is_gzip() || !is_copy_of(file, *stream.file())) continue;
    const FileMark end = mark_end(file);
    if (has_content(end) && end.offset <= stream.mark().offset) finished_.add(end, file.info());
    if (!file.is_gzip()) stream.note_copy();
    return true;
  }
  return std::ranges::any_of(members_, [&](const Member& member) {
    const Role role = member.place.role;
    const bool may_be_original = role == Role::base || role == Role::current || member.path.empty();
    if (!may_be_original || member.info.id == file.info().id || is_being_read(member.info.id, streams)) return false;
    const auto original = open(member);
    return original && is_copy_of(file, *original);
  });
}

std::optional<Unread> Survey::examine(const Member& member, std::vector<Stream>& streams, Findings& findings) {
  if (is_being_read(member.info.id, streams) || finished_.is_unchanged(member.info)) return std::nullopt;
  if (member.info.size == 0) {
    finished_.remove(member.info.id);
    if (member.place.role != Role::archive) findings.empty_live_file = member;
    return std::nullopt;
  }
  Unread unread{.member = member, .mark = mark_at(member.info.id, 0), .size = member.info.size};
  try {
    if (const auto file = open(member)) return examine_content(*file, unread, streams, findings);
  } catch (const ReadError& error) {
    problem_ = error.what();
  }
  unread.problem = problem_;
  return finished_.find(member.info.id) == nullptr ? std::optional(unread) : std::nullopt;
}

std::optional<Unread> Survey::examine_content(LogFile& file, Unread unread, std::vector<Stream>& streams,
                                              Findings& findings) {
  const Role role = unread.member.place.role;
  unread.size = file.size();
  if (const auto known = finished_.recognise(file, role)) {
    unread.mark = *known;
    finished_.add(*known, known->offset == unread.size ? std::optional(file.info()) : std::nullopt);
    if (known->offset == unread.size) return std::nullopt;
  }
  if (is_overwritten(file)) {
    findings.has_overwritten_file = true;
    return std::nullopt;
  }
  if (role != Role::archive) return unread;
  if (is_copy(file, streams)) return std::nullopt;
  // An archive made by renaming is older than the base.
  unread.is_copy = std::ranges::any_of(members_, [&file](const Member& member) {
    return member.place.role == Role::base && member.info.id.born < file.info().id.born;
  });
  return unread;
}

Survey::Findings Survey::classify(std::vector<Stream>& streams, WallTime history_until) {
  Findings findings;
  for (const Member& member : members_) {
    if (auto unread = examine(member, streams, findings)) {
      const bool has_grown = unread->mark.offset > 0 && member.place.role != Role::base;
      (has_grown ? findings.beside : findings.successors).push_back(std::move(*unread));
    }
  }
  // A truncation meanwhile would make a copy look like news.
  for (Stream& stream : streams) {
    if (stream.file() && !stream.verify()) is_stale_ = true;
  }
  if (is_stale_) return {};
  const bool has_main = !streams.empty() && streams.front().number() == 0;
  arrange(has_main ? &streams.front() : nullptr, history_until, findings);
  return findings;
}

// Orders the successors, and takes out those that turn out to be none.
void Survey::arrange(const Stream* main, WallTime history_until, Findings& findings) {
  const Member* live = main != nullptr && main->file() ? member_of(main->file()->info().id) : nullptr;
  std::vector<const Member*> order;
  order.reserve(findings.successors.size());
  for (const Unread& unread : findings.successors) order.push_back(&unread.member);
  const bool follows_by_name = live != nullptr && order_by_name(*live, members_, order);

  std::vector<Unread> successors;
  for (const Member* member : order) {
    const Unread& unread = *std::ranges::find(findings.successors, member, [](const Unread& u) { return &u.member; });
    const bool is_archive = member->place.role == Role::archive;
    const bool is_old = is_archive && !follows_by_name && member->info.modified < history_until;
    // While the base is still the file being read, no rotation has taken place.
    const bool is_foreign = is_archive && live != nullptr && live->place.role == Role::base;
    if (!is_old && !is_foreign) {
      successors.push_back(unread);
    } else if (is_old || member->path.ends_with(".gz") || member->info.modified < live->info.id.born) {
      set_aside(*member);
    } else if (unread.problem.empty()) {
      findings.beside.push_back(unread);
    }
  }
  findings.successors = std::move(successors);
}

}  // namespace gctail::tail
