#pragma once

#include <fmt/core.h>

#include <chrono>
#include <map>
#include <string_view>
#include <utility>

#include "base/text.h"
#include "exporters/http/message.h"

namespace gctail::http {

// Passes on at most one warning a minute on each subject, so that no client can fill the log.
class ThrottledWarnings {
 public:
  explicit ThrottledWarnings(Warn warn) : warn_(std::move(warn)) {}

  // The subject must be a string literal, which keeps the table small.
  void operator()(std::string_view subject, std::string_view detail) {
    const auto now = std::chrono::steady_clock::now();
    auto& quiet_until = quiet_until_[subject];
    if (now < quiet_until) return;
    quiet_until = now + std::chrono::minutes(1);
    warn_(fmt::format("{}: {}", subject, printable(detail)));
  }

 private:
  Warn warn_;
  std::map<std::string_view, std::chrono::steady_clock::time_point> quiet_until_;
};

}  // namespace gctail::http
