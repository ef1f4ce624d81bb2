// How a Follower reads its streams, and moves them from one file to the next.
#include <algorithm>

#include "tail/follow/follower_impl.h"
#include "tail/follow/identity.h"

namespace gctail::tail {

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
  if (!file) return scan_first();  // which will say why
  if (!has_content(next.mark) && !skip_nuls(*file, next.mark)) return true;
  // A live file may have been copied and truncated while it waited, and then the copy comes first.
  if (role != Role::archive && !is_scan_fresh_) return scan_first();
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
  if (!held_up_since_) held_up_since_ = SteadyClock::now();
  if (waiting_.successors.size() == 1 || SteadyClock::now() - *held_up_since_ < options_.linger) {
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
  if (!file) return scan_first();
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

// Always true: the scan is work to do.
bool Follower::Impl::scan_first() {
  is_scan_due_ = true;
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

}  // namespace gctail::tail
