// The streams of one family, in order of their numbers. Stream 0 is the main one, and the others are side streams.
#pragma once

#include <algorithm>
#include <vector>

#include "tail/follow/followed_stream.h"

namespace gctail::tail {

class StreamSet {
 public:
  auto begin() { return streams_.begin(); }
  auto end() { return streams_.end(); }
  auto begin() const { return streams_.begin(); }
  auto end() const { return streams_.end(); }

  FollowedStream* main() { return find(0) != nullptr ? &streams_.front() : nullptr; }
  const FollowedStream* find(std::size_t number) const {
    const auto found = std::ranges::find(streams_, number, &FollowedStream::number);
    return found == end() ? nullptr : &*found;
  }
  bool is_reading(FileId id) const {
    return std::ranges::any_of(streams_, [id](const auto& one) { return one.file() && one.file()->id() == id; });
  }
  // Returns a stream that has something to read. The streams take turns, so that none starves another.
  FollowedStream* next_with_unread() {
    for (std::size_t i = 0; i < streams_.size(); ++i) {
      if (FollowedStream& stream = streams_[++turn_ % streams_.size()]; stream.has_unread()) return &stream;
    }
    return nullptr;
  }

  FollowedStream& add(StreamState state, const FollowOptions& options) {
    const auto place = std::ranges::lower_bound(streams_, std::size_t{state.number}, {}, &FollowedStream::number);
    return *streams_.emplace(place, std::move(state), options);
  }
  void remove(std::size_t number) { streams_.erase(std::ranges::find(streams_, number, &FollowedStream::number)); }

 private:
  std::vector<FollowedStream> streams_;
  std::size_t turn_ = 0;
};

}  // namespace gctail::tail
