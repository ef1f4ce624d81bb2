#include "tail/follow/follower.h"

#include <algorithm>

#include "tail/follow/follower_impl.h"
#include "tail/follow/identity.h"

namespace gctail::tail {
namespace {

constexpr std::size_t kStepCost = 4096;  // what a step that reads nothing takes from the budget

}  // namespace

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
