#include "exporters/http/channel.h"

#include <sys/socket.h>

#include <cerrno>

namespace gctail::http {
namespace {

Transfer outcome(ssize_t count, Wait if_blocked) {
  if (count > 0) return {.bytes = static_cast<std::size_t>(count)};
  return {.wait = count < 0 && (errno == EAGAIN || errno == EINTR) ? if_blocked : Wait::closed};
}

}  // namespace

Transfer Channel::read(std::span<char> buffer) {
  return outcome(::recv(socket_, buffer.data(), buffer.size(), MSG_DONTWAIT), Wait::readable);
}

Transfer Channel::write(std::string_view bytes) {
  return outcome(::send(socket_, bytes.data(), bytes.size(), MSG_DONTWAIT | MSG_NOSIGNAL), Wait::writable);
}

void Channel::finish_writing() { ::shutdown(socket_, SHUT_WR); }

}  // namespace gctail::http
