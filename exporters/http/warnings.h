#pragma once

#include <chrono>
#include <map>
#include <string>
#include <string_view>
#include <utility>

#include "config/text.h"
#include "exporters/http/message.h"

namespace gctail::http {

// Warnings that a client can cause, at most one a minute on each subject, so that no client can fill the log.
class ThrottledWarnings {
 public:
  explicit ThrottledWarnings(Warn warn) : warn_(std::move(warn)) {}

  // `subject` is a literal, which bounds the table.
  void operator()(std::string_view subject, std::string_view detail) {
    const auto now = std::chrono::steady_clock::now();
    auto& quiet_until = quiet_until_[subject];
    if (!warn_ || now < quiet_until) return;
    quiet_until = now + std::chrono::minutes(1);
    warn_(std::string(subject) + ": " + config::printable(detail));
  }

 private:
  Warn warn_;
  std::map<std::string_view, std::chrono::steady_clock::time_point> quiet_until_;
};

}  // namespace gctail::http
