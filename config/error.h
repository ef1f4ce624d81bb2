#pragma once

#include <stdexcept>

namespace gctail::config {

// Reports a wrong configuration. The message is complete and safe to print. It has several lines if it quotes the file.
class Error : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

}  // namespace gctail::config
