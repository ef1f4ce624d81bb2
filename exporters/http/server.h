// An HTTP/1.1 server for scrapes. It needs only an io_context to run on and a handler to call. No client can block the
// thread, lock out a scrape or make memory grow:
//
// - Reading a request and writing a response each have a deadline. Headers are limited to 16 KiB, bodies to 8 KiB.
// - At `max_connections`, a new connection replaces the one that has been idle or stalled for longest.
// - While 32 MiB of responses are unsent, further requests wait, and clients that have stopped reading are dropped.
//
// Beast parses and writes the messages, and Asio speaks TLS. They are slow to compile, so this header hides them.
#pragma once

#include <chrono>
#include <cstddef>
#include <memory>
#include <string>

#include "base/clock.h"
#include "exporters/http/message.h"

namespace boost::asio {
class io_context;
}

namespace gctail::http {

struct ServerOptions {
  std::string listen_address;
  std::string web_config_file;  // If this is empty, the server uses neither TLS nor passwords.
  std::chrono::nanoseconds request_timeout = std::chrono::seconds(10);
  std::size_t max_connections = 64;
  Warn warn = [](std::string_view) {};
  const Clock* clock = &system_clock();
};

class Server {
 public:
  // Throws config::Error for a wrong address or web configuration, and another std::runtime_error if it cannot listen.
  // The context must outlive the server.
  Server(boost::asio::io_context& context, ServerOptions options, Handler handler);
  Server(const Server&) = delete;
  Server& operator=(const Server&) = delete;
  ~Server();

  // Returns the address that was bound, which has the real port if port 0 was asked for.
  std::string address() const;

  // Stops accepting and closes every connection whose response has not begun. Once the others are sent, or after one
  // request timeout, the server leaves no work in the context. Call it on the context's thread, or from the handler.
  void stop();

 private:
  class TcpListener;
  std::shared_ptr<TcpListener> listener_;
};

// Loads the file and the certificates that it names, as the server would. Throws config::Error.
void check_web_config(const std::string& path);

}  // namespace gctail::http
