#pragma once

#include <stdexcept>

namespace gctail::config {

// A wrong configuration. The message is complete and safe to print; it has several lines when it shows the file's text.
class Error : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

}  // namespace gctail::config
