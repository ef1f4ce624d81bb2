#include "tail/follower.h"

#include <algorithm>

#include "tail/family.h"
#include "tail/history.h"
#include "tail/identity.h"
#include "tail/ledger.h"
#include "tail/lookout.h"
#include "tail/stream.h"
#include "tail/survey.h"

namespace gctail::tail {
namespace {

constexpr int kMaxSurveys = 4;  // in a row, while files move under them
constexpr int kFailedScansToReport = 10;
constexpr std::size_t kStepCost = 4096;  // what a step that reads nothing takes from the budget

}  // namespace

class Follower::Impl {
 public:
  Impl(std::string path, const FollowerState& saved, const FollowOptions& options);

  bool poll(std::size_t budget, FollowSink& sink);
  void rescan() { is_scan_due_ = true; }
  const Stream* stream(std::size_t number) const;
  const FollowStatus& status() const { return status_; }
  const Family& family() const { return family_; }
  FollowerState save() const;

 private:
  Stream* main() { return !streams_.empty() && streams_.front().number() == 0 ? &streams_.front() : nullptr; }
  Stream& add_stream(StreamState state);
  bool work(std::size_t budget, FollowSink& sink);
  void give_up(const ReadError& error);
  void look();
  void scan();
  bool try_survey();
  bool fix_boundary(Survey& survey);
  bool relocate_streams(Survey& survey);
  void accept(Survey& survey, Survey::Findings findings, const Listing& listing);
  std::optional<std::size_t> step(std::size_t limit, FollowSink& sink);
  std::optional<std::size_t> read_history(std::size_t limit, FollowSink& sink);
  std::shared_ptr<LogFile> open(const Unread& unread);
  bool take_successor(FollowSink& sink);
  void adopt(std::shared_ptr<LogFile> file, const Unread& next, FollowSink& sink);
  bool wait_for_successor();
  bool open_side_stream(FollowSink& sink);
  void finish_file(const Stream& stream);
  void end_side_stream(std::size_t index, FollowSink& sink);
  void close_idle(FollowSink& sink);
  void update_status();

  FollowOptions options_;
  Family family_;
  Ledger finished_;
  Lookout lookout_;
  std::vector<Stream> streams_;  // by number
  Survey::Findings waiting_;
  std::optional<History> history_;
  bool is_boundary_pending_;
  bool is_history_pending_;
  WallTime history_until_;
  bool is_scan_due_ = true;
  bool is_scan_fresh_ = false;  // nothing has been read since the last scan
  bool is_blocked_ = false;     // by an error, until the next poll
  bool is_overwrite_reported_ = false;
  std::optional<Clock::time_point> held_up_since_;
  int failed_scans_ = 0;
  std::size_t turn_ = 0;
  FollowStatus status_;
};

Follower::Impl::Impl(std::string path, const FollowerState& saved, const FollowOptions& options)
    : options_(options),
      family_(std::move(path)),
      finished_(saved.finished_files),
      is_boundary_pending_(saved.boundary_pending),
      is_history_pending_(saved.history_pending),
      history_until_(saved.history_until) {
  for (const StreamState& state : saved.streams) {
    if (state.number < kMaxStreams && stream(state.number) == nullptr && is_plausible(state)) add_stream(state);
  }
  try {
    scan();
  } catch (const ReadError& error) {
    give_up(error);
  }
  update_status();
  is_scan_due_ = true;  // what happens before the caller has set its watches raises no event
}

const Stream* Follower::Impl::stream(std::size_t number) const {
  const auto found = std::ranges::find(streams_, number, &Stream::number);
  return found == streams_.end() ? nullptr : &*found;
}

Stream& Follower::Impl::add_stream(StreamState state) {
  const auto place = std::ranges::lower_bound(streams_, std::size_t{state.number}, {}, &Stream::number);
  return *streams_.emplace(place, std::move(state), options_.max_line_bytes);
}

bool Follower::Impl::poll(std::size_t budget, FollowSink& sink) {
  is_scan_fresh_ = false;
  if (std::exchange(is_blocked_, false)) is_scan_due_ = true;
  bool has_more = false;
  try {
    has_more = work(std::max<std::size_t>(budget, 1), sink);
    if (!has_more) close_idle(sink);
  } catch (const ReadError& error) {
    give_up(error);
  }
  update_status();
  return has_more;
}

bool Follower::Impl::work(std::size_t budget, FollowSink& sink) {
  look();
  while (budget > 0) {
    if (is_scan_due_ && !is_blocked_) scan();
    const auto bytes = step(budget, sink);
    if (!bytes) return false;
    budget -= std::min(budget, *bytes > 0 ? *bytes : kStepCost);
  }
  return true;
}

// Until the next poll, which starts with a scan.
void Follower::Impl::give_up(const ReadError& error) {
  status_.problem = error.what();
  is_blocked_ = true;
  lookout_.expire(options_.linger, options_.idle_limit);
  for (Stream& stream : streams_) {
    if (stream.file() && stream.file()->is_stale()) stream.close();
  }
}

// The cheap check at each poll: one stat of the live name says whether it is the same file, and how long.
void Follower::Impl::look() {
  if (is_scan_due_ || lookout_.sees_change()) {
    is_scan_due_ = true;
    return;
  }
  for (Stream& stream : streams_) {
    if (!stream.file()) continue;
    const auto info = stream.file()->info().is_linked && lookout_.is_named(stream.file()->info().id)
                          ? info_of(stream.file()->path())
                          : stream.file()->current_info();
    if (!info || info->id != stream.file()->info().id || !stream.update(*info)) is_scan_due_ = true;
  }
}

void Follower::Impl::scan() {
  is_scan_due_ = false;
  for (int attempt = 0; attempt < kMaxSurveys; ++attempt) {
    if (try_survey()) {
      is_scan_fresh_ = true;
      failed_scans_ = 0;
      return;
    }
  }
  is_blocked_ = true;
  failed_scans_ = std::min(failed_scans_ + 1, kFailedScansToReport);
  if (failed_scans_ == kFailedScansToReport) {
    status_.problem = "cannot follow " + family_.name().path() + ": its files change identity as they are opened";
  }
}

// False if files moved meanwhile.
bool Follower::Impl::try_survey() {
  std::vector<std::shared_ptr<LogFile>> open_files = lookout_.files();
  for (Stream& stream : streams_) {
    if (stream.file() && stream.verify()) open_files.push_back(stream.file());
  }
  const Listing listing = family_.list();
  status_.exists = !listing.members.empty();
  status_.has_live_file =
      std::ranges::any_of(listing.members, [](const Member& member) { return member.place.role != Role::archive; });
  status_.problem = listing.problem;
  if (!listing.is_usable) {
    is_blocked_ = true;
    return true;
  }
  Survey survey(listing.members, open_files, finished_);
  if (is_boundary_pending_ && !fix_boundary(survey)) return false;
  if (relocate_streams(survey)) {
    Survey::Findings findings = survey.classify(streams_, history_until_);
    if (!survey.is_stale()) accept(survey, std::move(findings), listing);
  } else {
    is_blocked_ = !survey.is_stale();
  }
  if (!survey.problem().empty()) status_.problem = survey.problem();
  return !survey.is_stale();
}

bool Follower::Impl::fix_boundary(Survey& survey) {
  auto state = survey.skip_history();
  if (survey.is_stale()) return false;
  if (state) add_stream(std::move(*state));
  for (const Member& member : survey.members()) history_until_ = std::max(history_until_, member.info.modified);
  is_boundary_pending_ = false;
  is_history_pending_ = !survey.members().empty();
  return true;
}

bool Follower::Impl::relocate_streams(Survey& survey) {
  for (Stream& stream : streams_) {
    if (!stream.file() && !survey.relocate(stream, streams_)) return false;
    if (!stream.needs_framing()) continue;
    stream.restore_framing([&survey](const FileMark& mark) { return survey.find_content(mark); });
  }
  return true;
}

void Follower::Impl::accept(Survey& survey, Survey::Findings findings, const Listing& listing) {
  // Progress through a long run of NULs outlives the scan.
  if (!waiting_.successors.empty() && !findings.successors.empty()) {
    const FileMark& before = waiting_.successors.front().mark;
    FileMark& now = findings.successors.front().mark;
    if (id_of(before) == id_of(now) && !has_content(before) && now.offset == 0) now = before;
  }
  waiting_ = std::move(findings);
  if (!waiting_.has_overwritten_file) is_overwrite_reported_ = false;
  if (is_history_pending_ && !history_) {
    history_.emplace(survey.members(), finished_, main(), options_);
  }
  const Member* live = main() != nullptr && main()->file() ? survey.member_of(main()->file()->info().id) : nullptr;
  lookout_.watch(listing.members, family_.next_paths(live, listing));
  // The JVM has the empty file open, and will write to it whatever becomes of its name.
  if (waiting_.empty_live_file) lookout_.hold_empty(survey.open(*waiting_.empty_live_file));
}

// Does one piece of work and returns the bytes read; nothing if there was none to do.
std::optional<std::size_t> Follower::Impl::step(std::size_t limit, FollowSink& sink) {
  if (is_history_pending_) return read_history(limit, sink);

  for (std::size_t i = 0; i < streams_.size(); ++i) {
    Stream& stream = streams_[++turn_ % streams_.size()];
    if (!stream.has_unread()) continue;
    is_scan_fresh_ = false;
    const std::size_t bytes = stream.read(limit, sink);
    if (!stream.file()) is_scan_due_ = true;
    return bytes;
  }
  if (is_blocked_) return std::nullopt;
  if (waiting_.has_overwritten_file && !std::exchange(is_overwrite_reported_, true)) {
    sink.on_origin({});
    sink.on_seam(true);
  }
  if (is_scan_due_ || open_side_stream(sink) || take_successor(sink)) return 0;
  return std::nullopt;
}

std::optional<std::size_t> Follower::Impl::read_history(std::size_t limit, FollowSink& sink) {
  if (!history_ || is_blocked_) return std::nullopt;
  const std::size_t bytes = history_->is_done() ? 0 : history_->read(limit, main(), sink);
  if (main() != nullptr && !main()->file()) is_scan_due_ = true;
  if (history_->is_done()) {
    history_.reset();
    is_history_pending_ = false;
  }
  return bytes;
}

std::shared_ptr<LogFile> Follower::Impl::open(const Unread& unread) {
  auto file = lookout_.find(unread.member.info.id);
  if (file) file->refresh();
  return file ? file : LogFile::open(unread.member.path, unread.member.info.id);
}

// Stream 0 has no more to read, as far as was known.
bool Follower::Impl::take_successor(FollowSink& sink) {
  if (waiting_.successors.empty()) return false;
  Stream* stream = main();
  // The successor was seen first, so whatever was written before it is there by now.
  if (stream != nullptr && stream->file() && (!stream->verify() || stream->has_unread())) {
    is_scan_due_ = !stream->file();
    return true;
  }
  Unread& next = waiting_.successors.front();
  const Role role = next.member.place.role;
  if (!next.problem.empty()) return wait_for_successor();
  auto file = open(next);
  if (!file) return is_scan_due_ = true;  // which will say why
  if (!has_content(next.mark) && !skip_nuls(*file, next.mark)) return true;
  // A live file may have been copied and truncated while it waited, and then the copy comes first.
  if (role != Role::archive && !is_scan_fresh_) return is_scan_due_ = true;
  if (!file->is_gzip() && file->size() <= next.mark.offset) {
    waiting_.successors.erase(waiting_.successors.begin());
    if (role != Role::archive) lookout_.hold_empty(std::move(file));
    return true;
  }

  const Unread taken = std::move(next);
  waiting_.successors.erase(waiting_.successors.begin());
  adopt(std::move(file), taken, sink);
  return true;
}

void Follower::Impl::adopt(std::shared_ptr<LogFile> file, const Unread& next, FollowSink& sink) {
  Stream* stream = main();
  held_up_since_.reset();
  if (stream != nullptr) {
    const auto previous = stream->file();
    finish_file(*stream);
    stream->move_to(std::move(file), next.mark, next.member.place.role, sink);
    lookout_.release(next.member.info.id);
    if (previous && !previous->is_gzip()) lookout_.hold_finished(previous);
  } else {
    stream = &add_stream({.file = next.mark});
    stream->resume_in(std::move(file));
    lookout_.release(next.member.info.id);
  }
  finished_.remove(next.member.info.id);
  if (next.is_copy) stream->note_copy();
  if (stream->needs_framing() || has_content(next.mark)) stream->find_framing();
  // An empty mark fits any file, so it is given content at once.
  if (stream->has_unread()) stream->read(FileMark::kOpeningBytes, sink);
  is_scan_due_ = waiting_.successors.empty() || !stream->file();
  is_scan_fresh_ = false;
}

// The next file cannot be read. True where there is something else to do.
bool Follower::Impl::wait_for_successor() {
  const Unread& next = waiting_.successors.front();
  status_.problem = next.problem;
  if (!held_up_since_) held_up_since_ = Clock::now();
  if (waiting_.successors.size() == 1 || Clock::now() - *held_up_since_ < options_.linger) {
    is_blocked_ = true;
    return false;
  }
  finished_.add(mark_at(next.member.info.id, next.member.info.size), next.member.info);
  if (main() != nullptr) main()->note_loss();
  waiting_.successors.erase(waiting_.successors.begin());
  return true;
}

bool Follower::Impl::open_side_stream(FollowSink& sink) {
  if (waiting_.beside.empty()) return false;
  const Unread unread = std::move(waiting_.beside.back());
  waiting_.beside.pop_back();
  auto file = open(unread);
  if (!file) return is_scan_due_ = true;
  const auto is_side = [](const Stream& stream) { return stream.number() != 0; };
  const auto sides = std::ranges::find_if(streams_, is_side);
  if (static_cast<std::size_t>(streams_.end() - sides) == kMaxStreams - 1) {
    const auto idlest = std::ranges::max_element(sides, streams_.end(), {}, &Stream::idle_time);
    end_side_stream(static_cast<std::size_t>(idlest - streams_.begin()), sink);
  }
  std::uint32_t number = 1;
  while (stream(number) != nullptr) ++number;
  finished_.remove(file->info().id);
  lookout_.release(file->info().id);
  Stream& stream = add_stream({.number = number, .file = unread.mark});
  stream.resume_in(std::move(file));
  stream.find_framing();
  return true;
}

// Its file may turn up again, compressed, even if it has gone now.
void Follower::Impl::finish_file(const Stream& stream) {
  const auto& file = stream.file();
  if (file && file->is_gzip()) {
    finished_.add(mark_end(*file), file->info());
  } else if (file) {
    finished_.add(stream.mark(), file->info());
  } else if (!stream.state().truncated && !lookout_.is_named(id_of(stream.mark()))) {
    finished_.add(stream.mark(), std::nullopt);
  }
}

void Follower::Impl::end_side_stream(std::size_t index, FollowSink& sink) {
  Stream& stream = streams_[index];
  finish_file(stream);
  sink.on_origin(stream.origin());
  stream.framer().abandon(sink);
  if (stream.state().size > stream.mark().offset) sink.on_seam(true);
  sink.on_stream_end(stream.number());
  streams_.erase(streams_.begin() + static_cast<std::ptrdiff_t>(index));
}

// An open descriptor keeps a deleted file's space in use.
void Follower::Impl::close_idle(FollowSink& sink) {
  lookout_.expire(options_.linger, options_.idle_limit);
  if (is_blocked_) return;
  for (std::size_t i = streams_.size(); i-- > 0;) {
    Stream& stream = streams_[i];
    if (stream.number() != 0) {
      if (!stream.file() || stream.idle_time() >= options_.idle_limit) end_side_stream(i, sink);
    } else if (stream.file() && !stream.file()->info().is_linked && stream.idle_time() >= options_.idle_limit) {
      stream.close();
    }
  }
}

void Follower::Impl::update_status() {
  status_.lag_bytes = history_ ? history_->unread_bytes() : 0;
  for (const Unread& unread : waiting_.successors) {
    status_.lag_bytes += unread.size - std::min(unread.size, unread.mark.offset);
  }
  const LogFile* live = nullptr;
  std::size_t count = 0;
  const auto list = [&](const LogFile& file) {
    if (live == nullptr || file.info().modified > live->info().modified) live = &file;
    if (count == status_.files.size()) status_.files.emplace_back();
    status_.files[count++] = file.path();  // in place, so that a poll allocates nothing
  };
  for (const Stream& stream : streams_) {
    status_.lag_bytes += stream.unread_bytes();
    if (stream.file()) list(*stream.file());
  }
  if (lookout_.empty_file() != nullptr) list(*lookout_.empty_file());
  status_.files.resize(count);
  status_.readable = live != nullptr && !is_blocked_ && !waiting_.has_overwritten_file;
  status_.modified = live != nullptr ? std::optional(live->info().modified) : std::nullopt;
  status_.created = live != nullptr && live->info().id.born != 0 ? std::optional(live->info().id.born) : std::nullopt;
  if (live == nullptr && !waiting_.successors.empty() && status_.problem.empty()) {
    status_.readable = true;  // it opened a moment ago, and the next poll will read it
    status_.modified = waiting_.successors.back().member.info.modified;
  }
}

FollowerState Follower::Impl::save() const {
  FollowerState state{.boundary_pending = is_boundary_pending_,
                      .history_pending = is_history_pending_,
                      .history_until = history_until_,
                      .finished_files = finished_.save()};
  for (const Stream& stream : streams_) state.streams.push_back(stream.save());
  if (state.history_pending && !state.streams.empty()) state.streams.front().framing = {};
  return state;
}

Follower::Follower(std::string family_path, Start start, const FollowOptions& options)
    : Follower(std::move(family_path), FollowerState{.boundary_pending = start == Start::skip_history}, options) {}

Follower::Follower(std::string family_path, const FollowerState& saved, const FollowOptions& options)
    : impl_(std::make_unique<Impl>(std::move(family_path), saved, options)) {}

Follower::Follower(Follower&& other) noexcept = default;
Follower& Follower::operator=(Follower&& other) noexcept = default;
Follower::~Follower() = default;

bool Follower::poll(std::size_t budget, FollowSink& sink) { return impl_->poll(budget, sink); }
void Follower::rescan() { impl_->rescan(); }
const FollowStatus& Follower::status() const { return impl_->status(); }
std::vector<std::string> Follower::watch_paths() const { return impl_->family().watch_paths(); }
bool Follower::concerns(std::string_view file_name) const { return impl_->family().concerns(file_name); }
FollowerState Follower::save() const { return impl_->save(); }

std::string_view Follower::unfinished_line(std::size_t stream) const {
  const Stream* found = impl_->stream(stream);
  return found != nullptr ? found->framer().unfinished_line() : std::string_view();
}

}  // namespace gctail::tail
