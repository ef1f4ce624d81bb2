#include "config/listen_address.h"

#include <arpa/inet.h>

#include <charconv>

#include "config/error.h"
#include "config/text.h"

namespace gctail::config {
namespace {

bool is_numeric(int family, const std::string& host) {
  in6_addr binary{};
  return is_printable(host) && inet_pton(family, host.c_str(), &binary) == 1;
}

}  // namespace

ListenAddress parse_listen_address(std::string_view text) {
  const auto wrong = [&] {
    return Error("expected a numeric address and port, such as :9942, 127.0.0.1:9942 or [::1]:9942, found " +
                 quote(text));
  };
  const std::size_t colon = text.rfind(':');
  if (colon == std::string_view::npos) throw wrong();
  ListenAddress address{.host = std::string(text.substr(0, colon))};
  const char* const end = text.data() + text.size();
  const auto port = std::from_chars(text.data() + colon + 1, end, address.port);
  if (port.ec != std::errc() || port.ptr != end) throw wrong();

  if (address.host == "localhost") {
    address.host = "127.0.0.1";
  } else if (address.host.starts_with('[') && address.host.ends_with(']')) {
    address.host = address.host.substr(1, address.host.size() - 2);
    if (!is_numeric(AF_INET6, address.host)) throw wrong();
  } else if (!address.host.empty() && !is_numeric(AF_INET, address.host)) {
    throw wrong();
  }
  return address;
}

}  // namespace gctail::config
