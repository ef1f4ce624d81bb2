// The web configuration in force: TLS, passwords and headers, reloaded when one of its files changes.
#pragma once

#include <array>
#include <chrono>
#include <cstdint>
#include <map>
#include <memory>
#include <string>
#include <string_view>

#include "exporters/http/channel.h"
#include "exporters/http/message.h"
#include "exporters/http/passwords.h"
#include "exporters/http/reply.h"
#include "exporters/http/tls.h"

namespace gctail::http {

class Security {
 public:
  // An empty path means plain HTTP, open to all. Throws config::Error.
  Security(std::string path, Warn warn);

  // Costs a stat() for each file. A wrong file gets one warning and leaves the old settings in force.
  void refresh();

  std::unique_ptr<Channel> open_channel(int socket) const;
  // Null where no password is needed.
  std::shared_ptr<const PasswordCheck> check_password(std::string_view authorization, const std::string& peer);
  const Headers& headers() const { return headers_; }

 private:
  using Stamp = std::array<std::int64_t, 5>;

  static Stamp stamp_of(const std::string& path);
  void load(bool first);

  std::string path_;
  Warn warn_;
  std::map<std::string, Stamp> stamps_;
  std::string failure_;  // of the last load
  std::chrono::steady_clock::time_point retry_at_;
  TlsAcceptor tls_;
  bool needs_password_ = false;
  Passwords passwords_;
  Headers headers_;
};

}  // namespace gctail::http
