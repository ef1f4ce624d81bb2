#include "agent/one_shot/output.h"

#include <cerrno>
#include <cstdio>
#include <cstring>

#include "base/log.h"

namespace gctail {

bool drain(std::string& text) {
  if (std::ferror(stdout) == 0 &&
      (std::fwrite(text.data(), 1, text.size(), stdout) != text.size() || std::fflush(stdout) != 0)) {
    log::complain("cannot write the output: " + std::string(std::strerror(errno)));
  }
  text.clear();
  return std::ferror(stdout) == 0;
}

ExitStatus finish_output(std::string& text, ExitStatus status) { return drain(text) ? status : ExitStatus::failure; }

}  // namespace gctail
