#pragma once

#include <cstdint>
#include <string>
#include <string_view>

namespace gctail::config {

struct ListenAddress {
  std::string host;        // This is a numeric IPv4 or IPv6 address, or empty for every interface.
  std::uint16_t port = 0;  // Port 0 takes any free port.
};

// Reads `:9942`, `127.0.0.1:0`, `[::1]:9942` or `localhost:9942`, or throws Error. Other host names are refused, since
// a static binary has no resolver.
ListenAddress parse_listen_address(std::string_view text);

}  // namespace gctail::config
