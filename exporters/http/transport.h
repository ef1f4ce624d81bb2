// Carries the bytes of one client. This class sends them in the clear, and its subclass in tls.cc encrypts them.
//
// It is a stream in Beast's sense, so Beast reads requests from it and writes responses to it. The virtual functions
// hide the types of buffers and callbacks. Without them, each of Beast's operations would be compiled for TCP and again
// for TLS, and all that code would count towards resident memory.
#pragma once

#include <boost/asio/ip/tcp.hpp>
#include <cstddef>
#include <functional>
#include <memory>
#include <utility>
#include <vector>

namespace gctail::http {

namespace asio = boost::asio;
using asio::ip::tcp;
using boost::system::error_code;

class Transport {
 public:
  using Completion = std::function<void(error_code, std::size_t bytes)>;
  using Pieces = std::vector<asio::const_buffer>;

  explicit Transport(tcp::socket& socket) : socket_(socket) {}
  virtual ~Transport() = default;

  virtual void read(asio::mutable_buffer space, Completion done) { socket_.async_read_some(space, std::move(done)); }
  virtual void write(const Pieces& pieces, Completion done) { socket_.async_write_some(pieces, std::move(done)); }
  // Tells the client that no more will come, if the protocol has a message for that.
  virtual void finish(const Completion& done) { done({}, 0); }

  // Beast calls the rest.
  using executor_type = tcp::socket::executor_type;
  executor_type get_executor() { return socket_.get_executor(); }

  template <class Buffers, class Callback>
  void async_read_some(const Buffers& buffers, Callback callback) {
    read(*asio::buffer_sequence_begin(buffers), copyable(std::move(callback)));
  }

  template <class Buffers, class Callback>
  void async_write_some(const Buffers& buffers, Callback callback) {
    write(Pieces(asio::buffer_sequence_begin(buffers), asio::buffer_sequence_end(buffers)),
          copyable(std::move(callback)));
  }

 private:
  template <class Callback>
  static Completion copyable(Callback callback) {
    const auto shared = std::make_shared<Callback>(std::move(callback));
    return [shared](error_code error, std::size_t bytes) { (*shared)(error, bytes); };
  }

  tcp::socket& socket_;
};

}  // namespace gctail::http
