// Where a log's lines come from: a family of files, or standard input.
#pragma once

#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "tail/follow/follower.h"

namespace gctail {

inline constexpr std::string_view kStandardInput = "-";

// The methods are those of tail::Follower.
class LogInput {
 public:
  virtual ~LogInput() = default;

  virtual bool poll(std::size_t budget, tail::FollowSink& sink) = 0;
  virtual std::string_view unfinished_line(std::size_t stream) const = 0;
  virtual const tail::FollowStatus& status() const = 0;
  virtual void rescan() {}
  virtual bool concerns(std::string_view /*file_name*/) const { return false; }
  virtual std::vector<std::string> watch_paths() const { return {}; }
  virtual std::optional<tail::FollowerState> save() const { return std::nullopt; }
};

// Resumes at `position` if there is one, and otherwise begins as `start` says.
std::unique_ptr<LogInput> open_input(const std::string& family, const std::optional<tail::FollowerState>& position,
                                     tail::Start start, const tail::FollowOptions& options);

}  // namespace gctail
