// Holds the web configuration in force (TLS, passwords and headers), and reloads it when one of its files changes.
#pragma once

#include <array>
#include <chrono>
#include <cstdint>
#include <map>
#include <memory>
#include <string>
#include <string_view>

#include "exporters/http/message.h"
#include "exporters/http/passwords.h"
#include "exporters/http/tls.h"

namespace gctail::http {

class Security {
 public:
  // If the path is empty, the server speaks plain HTTP to anyone. Throws config::Error.
  Security(std::string path, Warn warn);

  // This costs a stat() for each file. A wrong file gets one warning and leaves the old settings in force.
  void refresh();

  std::unique_ptr<Transport> open_transport(tcp::socket& socket, Warn on_failed_handshake) const;
  // Returns null if no password is needed.
  std::shared_ptr<const PasswordCheck> check_password(std::string_view authorization, const std::string& peer);
  const Headers& headers() const { return headers_; }

 private:
  using FileVersion = std::array<std::int64_t, 5>;

  static FileVersion version_of(const std::string& path);
  void load(bool first);

  std::string path_;
  Warn warn_;
  std::map<std::string, FileVersion> versions_;
  std::string last_failure_;
  std::chrono::steady_clock::time_point retry_at_;
  TlsAcceptor tls_;
  bool needs_password_ = false;
  Passwords passwords_;
  Headers headers_;
};

}  // namespace gctail::http
