// Bytes to and from one client, in the clear or through TLS. No call blocks.
#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <string>
#include <string_view>

namespace gctail::http {

// What a connection needs before it can go on.
enum class Wait : std::uint8_t {
  turn,  // nothing, but others should have their turn
  readable,
  writable,
  server,  // a password check, or memory for the response
  closed,
};

struct Transfer {
  std::size_t bytes = 0;
  Wait wait = Wait::turn;  // why no bytes moved
  std::string fault;       // with Wait::closed, what an operator should hear of
};

// The socket itself, which it does not own. TLS overrides each step.
class Channel {
 public:
  explicit Channel(int socket) : socket_(socket) {}
  Channel(const Channel&) = delete;
  Channel& operator=(const Channel&) = delete;
  virtual ~Channel() = default;

  virtual Transfer read(std::span<char> buffer);
  virtual Transfer write(std::string_view bytes);
  virtual void finish_writing();

 private:
  int socket_;
};

}  // namespace gctail::http
