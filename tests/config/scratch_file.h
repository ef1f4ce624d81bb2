#pragma once

#include <gtest/gtest.h>
#include <unistd.h>

#include <cstdio>
#include <cstdlib>
#include <fstream>
#include <string>
#include <string_view>

#include "config/error.h"

namespace gctail::config {

// A temporary file with the given text.
class ScratchFile {
 public:
  explicit ScratchFile(std::string_view text) {
    ::close(::mkstemp(path_.data()));
    write(text);
  }
  ScratchFile(const ScratchFile&) = delete;
  ScratchFile& operator=(const ScratchFile&) = delete;
  ~ScratchFile() { std::remove(path_.c_str()); }

  const std::string& path() const { return path_; }
  void write(std::string_view text) const { std::ofstream(path_, std::ios::binary) << text; }

 private:
  std::string path_ = testing::TempDir() + "gctail-XXXXXX";
};

template <class Action>
std::string error_of(Action action) {
  try {
    action();
  } catch (const Error& error) {
    return error.what();
  }
  return "no error";
}

// Returns the message that `load` throws for a file of this text, with FILE for its path.
template <class Load>
std::string error_loading(std::string_view text, Load load) {
  const ScratchFile file(text);
  const std::string message = error_of([&] { load(file.path()); });
  return message.starts_with(file.path()) ? "FILE" + message.substr(file.path().size()) : message;
}

struct Mistake {
  std::string text;
  std::string message;
};

}  // namespace gctail::config
