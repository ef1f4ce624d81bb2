#include "agent/daemon/service_manager.h"

#include <sys/socket.h>
#include <sys/un.h>
#include <unistd.h>

#include <cerrno>
#include <cstdlib>
#include <cstring>
#include <string>

#include "base/cursor.h"
#include "base/files.h"
#include "base/log.h"

namespace gctail::service_manager {
namespace {

std::string_view variable(const char* name) {
  const char* value = std::getenv(name);
  return value == nullptr ? "" : value;
}

void notify(std::string_view message) {
  const std::string_view path = variable("NOTIFY_SOCKET");
  sockaddr_un address{.sun_family = AF_UNIX};
  if (path.empty() || path.size() > sizeof address.sun_path) return;
  path.copy(address.sun_path, path.size());
  if (path[0] == '@') address.sun_path[0] = '\0';  // The socket is in Linux's abstract namespace.

  const Descriptor sender(socket(AF_UNIX, SOCK_DGRAM | SOCK_CLOEXEC | SOCK_NONBLOCK, 0));
  const auto length = static_cast<socklen_t>(offsetof(sockaddr_un, sun_path) + path.size());
  if (sendto(sender.number(), message.data(), message.size(), MSG_NOSIGNAL, reinterpret_cast<sockaddr*>(&address),
             length) < 0) {
    log::warn("cannot notify the service manager", {{"cause", std::strerror(errno)}, {"socket", path}});
  }
}

}  // namespace

void ready() { notify("READY=1"); }

void reloading() {
  const auto now = std::chrono::floor<std::chrono::microseconds>(std::chrono::steady_clock::now().time_since_epoch());
  notify("RELOADING=1\nMONOTONIC_USEC=" + std::to_string(now.count()));
}

void stopping() { notify("STOPPING=1"); }

void alive() { notify("WATCHDOG=1"); }

std::optional<std::chrono::microseconds> watchdog_period() {
  const auto timeout = Cursor(variable("WATCHDOG_USEC")).integer();
  const auto watched = Cursor(variable("WATCHDOG_PID")).integer();
  if (!timeout || *timeout < 2 || (watched && *watched != getpid())) return std::nullopt;
  return std::chrono::microseconds(*timeout / 2);
}

}  // namespace gctail::service_manager
