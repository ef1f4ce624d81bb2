// An HTTP/1.1 server for scrapes, on the agent's own loop. No client can block the loop, lock out a scrape or make
// memory grow:
//
// - Reading a request and writing a response each have a deadline. Headers are limited to 16 KiB, bodies to 8 KiB.
// - At `max_connections`, a new connection replaces the one that has been idle or stalled for longest.
// - While 32 MiB of responses are unsent, further requests wait and stalled readers are dropped.
//
// Beast parses requests (request_parser.cc). Connections are state machines over non-blocking sockets, which Asio only
// wakes: with Beast's asynchronous streams, every operation would be compiled once for TCP and once for TLS.
#pragma once

#include <chrono>
#include <cstddef>
#include <memory>
#include <string>

#include "exporters/http/message.h"

namespace boost::asio {
class io_context;
}

namespace gctail::http {

struct Options {
  std::string listen_address;
  std::string web_config_file;  // TLS and authentication; empty for neither
  std::chrono::nanoseconds request_timeout = std::chrono::seconds(10);
  std::size_t max_connections = 64;
  Warn warn;
};

class Server {
 public:
  // Throws config::Error for a wrong address or web configuration, and another std::runtime_error if it cannot listen.
  // The context must outlive the server.
  Server(boost::asio::io_context& context, Options options, Handler handler);
  Server(const Server&) = delete;
  Server& operator=(const Server&) = delete;
  ~Server();

  // As bound, with the real port.
  std::string address() const;

  // Stops accepting and closes every connection whose response has not begun. Once the others are sent, or after one
  // request timeout, the server leaves no work in the context. A handler may call it.
  void stop();

 private:
  class Listener;
  std::shared_ptr<Listener> listener_;
};

// Loads the file and the certificates that it names, as the server would. Throws config::Error.
void check_web_config(const std::string& path);

}  // namespace gctail::http
