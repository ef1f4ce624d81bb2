#include "tail/follow/stream.h"

#include <algorithm>
#include <array>
#include <string>
#include <utility>

#include "tail/follow/identity.h"
#include "tail/text.h"

namespace gctail::tail {
namespace {

// A JVM creates the next file straight after its last write to the one before.
constexpr WallTime kRotationTime = kSecond / 20;
constexpr std::int64_t kMaxHeldBytes = 2 * Framer::kMaxJoinSpan;

// Is `text` the start of a line or of a new run, rather than the rest of `half_line`?
bool starts_afresh(std::string_view text, std::string_view half_line) {
  constexpr std::string_view kBanners[] = {"OpenJDK ", "Java HotSpot", "<?xml", "] Using ", "] Version: "};
  text = text.substr(0, text.find('\n'));
  const auto alike = [](char one, char other) { return one == other || (is_digit(one) && is_digit(other)); };
  const std::size_t size = std::min({text.size(), half_line.size(), std::size_t{4}});
  return std::ranges::equal(text.substr(0, size), half_line.substr(0, size), alike) ||
         std::ranges::any_of(kBanners, [text](auto banner) { return text.find(banner) != std::string_view::npos; });
}

// Puts the `size` bytes that end at the mark in front of `bytes`.
bool prepend_marked(LogFile* file, const FileMark& mark, std::int64_t size, std::string& bytes) {
  if (size == 0) return true;
  std::string part(static_cast<std::size_t>(size), '\0');
  if (file == nullptr || size > mark.offset || file->read(mark.offset - size, part).size() != part.size()) {
    return false;
  }
  bytes.insert(0, part);
  return true;
}

}  // namespace

Encoding encoding_of(LogFile& file, std::int64_t start) {
  std::array<char, kEncodingEvidence> head{};
  const Encoding encoding = detect_encoding(file.read(start, head));
  return encoding == Encoding::unknown ? Encoding::utf8 : encoding;
}

Stream::Stream(StreamState state, std::size_t max_line_bytes) : state_(std::move(state)), framer_(max_line_bytes) {}

bool Stream::has_unread() const {
  return file_ && !needs_framing_ && (file_->is_gzip() ? !is_at_gzip_end_ : file_->size() > state_.file.offset);
}

std::int64_t Stream::unread_bytes() const {
  return has_unread() ? std::max<std::int64_t>(file_->size() - state_.file.offset, 0) : 0;
}

void Stream::note_size() {
  if (!file_->is_gzip()) state_.size = std::max(state_.size, file_->size());
  state_.modified = file_->info().modified;
}

void Stream::resume_in(std::shared_ptr<LogFile> file) {
  file_ = std::move(file);
  state_.file.inode = file_->info().id.inode;
  state_.file.born = file_->info().id.born;
  state_.truncated = false;
  is_at_gzip_end_ = false;
  note_size();
}

bool Stream::has_gap_before(const LogFile& next, const FileMark& mark, Role role) const {
  if (has_lost_ || state_.size > state_.file.offset) return true;
  // JDK 8 writes on at its old offset, so the length of the hole says how much it had written.
  if (!has_content(mark) && mark.start > 0) return mark.start != state_.file.offset;
  const bool is_gone = !file_ || !file_->info().is_linked;
  if (!is_gone || state_.copied || role == Role::base || role == Role::current) return false;
  // The ring has come round. Only a file born as the last one ended shows that nothing lay between them.
  const WallTime delay = next.info().id.born - state_.modified;
  if (file_) return delay > kRotationTime && !next.is_gzip();
  return role == Role::slot || (next.info().id.born != 0 && delay > kRotationTime);
}

// Only copytruncate cuts a line in two and keeps both halves.
bool Stream::continues_line(LogFile& next, const FileMark& mark) const {
  if (!framer_.is_mid_line() || has_content(mark)) return false;
  if (mark.start > 0) return mark.start == state_.file.offset;
  std::array<char, 128> head{};
  return state_.copied && !starts_afresh(next.read(0, head), framer_.unfinished_line());
}

void Stream::move_to(std::shared_ptr<LogFile> file, const FileMark& mark, Role role, FollowSink& sink) {
  if (file_) file_->refresh();
  const bool is_lost = has_gap_before(*file, mark, role);
  const bool is_continued = continues_line(*file, mark);
  sink.on_origin(origin());
  if (std::exchange(has_forgotten_line_, false)) sink.on_dropped_line({});
  if (is_lost) {
    framer_.abandon(sink);
  } else if (!is_continued) {
    framer_.next_file(sink);
  }
  sink.on_seam(is_lost);

  state_.earlier_files.push_back(state_.file);
  if (state_.earlier_files.size() > StreamState::kMaxEarlierFiles) {
    state_.earlier_files.erase(state_.earlier_files.begin());
  }
  if (framer_.save().held_bytes == 0) state_.earlier_files.clear();
  state_.file = mark;
  state_.size = 0;
  state_.copied = false;
  has_lost_ = false;
  last_growth_ = SteadyClock::now();
  resume_in(std::move(file));
}

bool Stream::update(const FileInfo& info) {
  if (info == file_->info()) return true;
  file_->refresh_from(info);
  // read() checks the tail of a file that has grown.
  return (has_unread() && compare_head(*file_, state_.file) == Likeness::covers) || verify();
}

bool Stream::verify() {
  const bool was_linked = file_->info().is_linked;
  file_->refresh();
  if (was_linked && !file_->info().is_linked) last_growth_ = SteadyClock::now();
  const Likeness likeness = file_->is_gzip() ? Likeness::covers : compare(*file_, state_.file);
  if (likeness == Likeness::covers) {
    note_size();
    return true;
  }
  state_.truncated = true;
  close();
  return false;
}

void Stream::explain_failed_read() {
  if (file_->is_gzip()) {
    is_at_gzip_end_ = true;
    has_lost_ = has_lost_ || file_->is_damaged();
  } else if (verify() && has_unread()) {
    throw ReadError("cannot read " + file_->path() + ": it is shorter than its size says");
  }
}

// The bytes before the mark are read again along with the new ones, so no truncation can slip between check and read.
std::size_t Stream::read(std::size_t limit, FollowSink& sink) {
  std::array<char, kReadBytes> buffer;
  const auto overlap = static_cast<std::size_t>(tail_size(state_.file));
  std::size_t size = std::min(limit, buffer.size() - overlap);
  if (!file_->is_gzip()) size = std::min(size, static_cast<std::size_t>(unread_bytes()));
  const auto bytes = file_->read(state_.file.offset - tail_size(state_.file), std::span(buffer).first(overlap + size));
  if (!is_tail(state_.file, bytes.substr(0, overlap)) || bytes.size() == overlap) {
    explain_failed_read();
    return 0;
  }
  note_size();
  advance(state_.file, bytes);
  last_growth_ = SteadyClock::now();
  sink.on_origin(origin());
  if (std::exchange(has_forgotten_line_, false)) sink.on_dropped_line({});
  framer_.feed(bytes.substr(overlap), sink);
  return bytes.size() - overlap;
}

void Stream::restore_framing(const FileFinder& find) {
  std::vector<FileMark> marks = state_.earlier_files;
  marks.push_back(state_.file);
  std::int64_t missing = std::clamp<std::int64_t>(state_.framing.held_bytes, 0, kMaxHeldBytes);
  std::string held;
  for (auto mark = marks.rbegin(); mark != marks.rend() && missing > 0; ++mark) {
    const std::int64_t size = mark + 1 == marks.rend() ? missing : std::min(missing, mark->offset - mark->start);
    const auto file = mark == marks.rbegin() && file_ ? file_ : find(*mark);
    if (!prepend_marked(file.get(), *mark, size, held)) break;
    missing -= size;
  }
  needs_framing_ = false;
  if (missing == 0) return framer_.restore(state_.framing, held);
  // The start of the line is gone, so its rest must not pass for a line.
  framer_.start_mid_line(state_.framing.encoding);
  has_forgotten_line_ = missing > 2;  // more than a line ending
}

void Stream::find_framing() {
  MutedSink muted;
  needs_framing_ = false;
  const FileMark& mark = state_.file;
  const std::int64_t size = std::min(mark.offset - mark.start, static_cast<std::int64_t>(kReadBytes));
  const std::int64_t from = mark.offset - size;
  framer_.abandon(muted);
  if (from > mark.start) framer_.start_mid_line(encoding_of(*file_, mark.start));
  std::string bytes;
  if (prepend_marked(file_.get(), mark, size - (from - mark.start) % 2, bytes)) framer_.feed(bytes, muted);
}

StreamState Stream::save() const {
  StreamState state = state_;
  if (!needs_framing_) state.framing = framer_.save();
  if (state.framing.held_bytes <= state.file.offset - state.file.start) state.earlier_files.clear();
  if (has_lost_) state.size = std::max(state.size, state.file.offset + 1);
  return state;
}

}  // namespace gctail::tail
