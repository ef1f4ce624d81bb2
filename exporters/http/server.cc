#include "exporters/http/server.h"

#include <poll.h>

#include <algorithm>
#include <boost/asio/io_context.hpp>
#include <boost/asio/ip/tcp.hpp>
#include <boost/asio/ip/v6_only.hpp>
#include <boost/asio/post.hpp>
#include <boost/asio/steady_timer.hpp>
#include <stdexcept>
#include <utility>
#include <vector>

#include "config/listen_address.h"
#include "exporters/http/connection.h"
#include "exporters/http/security.h"

namespace gctail::http {
namespace {

namespace asio = boost::asio;
using asio::ip::tcp;
using boost::system::error_code;
using namespace std::chrono_literals;

// One handler type for every operation keeps Asio's instantiations few.
using Completion = std::function<void(const error_code&)>;

constexpr std::size_t kResponseBudget = std::size_t{32} << 20;
constexpr auto kStall = 500ms;
constexpr auto kRetryInterval = 10ms;
constexpr auto kAcceptBackOff = 100ms;

error_code listen_on(tcp::acceptor& acceptor, const tcp::endpoint& endpoint) {
  error_code error;
  if (acceptor.open(endpoint.protocol(), error)) return error;
  if (endpoint.address().is_v6() && acceptor.set_option(asio::ip::v6_only(false), error)) return error;
  if (acceptor.set_option(tcp::acceptor::reuse_address(true), error)) return error;
  if (acceptor.bind(endpoint, error) || acceptor.non_blocking(true, error)) return error;
  return acceptor.listen(tcp::acceptor::max_listen_connections, error);
}

tcp::acceptor open_acceptor(asio::io_context& context, const std::string& text) {
  const config::ListenAddress address = config::parse_listen_address(text);
  const std::vector<std::string> hosts =
      address.host.empty() ? std::vector<std::string>{"::", "0.0.0.0"} : std::vector{address.host};
  error_code error;
  for (const std::string& host : hosts) {
    tcp::acceptor acceptor(context);
    error = listen_on(acceptor, {asio::ip::make_address(host), address.port});
    if (!error) return acceptor;
    if (error == asio::error::address_in_use) break;
  }
  throw std::runtime_error("cannot listen on " + text + ": " + error.message());
}

std::string to_text(const tcp::endpoint& endpoint) {
  const std::string host = endpoint.address().to_string();
  return (endpoint.address().is_v6() ? '[' + host + ']' : host) + ':' + std::to_string(endpoint.port());
}

struct Client {
  Client(tcp::socket accepted, std::string peer, Service& service)
      : socket(std::move(accepted)),
        timer(socket.get_executor()),
        connection(socket.native_handle(), std::move(peer), service) {}

  // A socket that can take more has not stalled, however long the loop was busy elsewhere.
  bool stalled(SteadyClock::time_point now) {
    pollfd query{.fd = socket.native_handle(), .events = POLLOUT};
    return now - connection.idle_since() > kStall && (connection.held_bytes() == 0 || ::poll(&query, 1, 0) == 0);
  }

  tcp::socket socket;
  asio::steady_timer timer;
  Connection connection;
  bool parked = false;  // waits for a password check or for memory, not for its socket
};

}  // namespace

// Pending operations hold the listener and its clients weakly, so dropping either cancels them.
class Server::Listener : public std::enable_shared_from_this<Listener> {
 public:
  Listener(asio::io_context& context, Options options, Handler handler)
      : context_(context),
        max_connections_(options.max_connections),
        security_(options.web_config_file, options.warn),
        service_{.handler = std::move(handler),
                 .has_room = [this] { return make_room(); },
                 .warn = ThrottledWarnings(std::move(options.warn)),
                 .security = security_,
                 .request_timeout = options.request_timeout},
        acceptor_(open_acceptor(context, options.listen_address)),
        address_(to_text(acceptor_.local_endpoint())),
        back_off_(context),
        retry_(context) {}

  const std::string& address() const { return address_; }

  void await_client() {
    if (!service_.stopping) acceptor_.async_wait(tcp::acceptor::wait_read, call(&Listener::accept));
  }

  void stop() {
    service_.stopping = true;
    acceptor_.close();
    back_off_.cancel();
    std::erase_if(clients_,
                  [](const ClientPointer& client) { return client->parked || !client->connection.in_flight(); });
  }

 private:
  using ClientPointer = std::shared_ptr<Client>;

  Completion call(void (Listener::*method)()) {
    return [weak = weak_from_this(), method](const error_code& error) {
      if (const auto self = weak.lock(); self && error != asio::error::operation_aborted) (*self.*method)();
    };
  }

  Completion call(void (Listener::*method)(const ClientPointer&), const ClientPointer& client) {
    return [weak = weak_from_this(), method, weak_client = std::weak_ptr(client)](const error_code& error) {
      const auto self = weak.lock();
      const auto target = weak_client.lock();
      if (self && target && error != asio::error::operation_aborted) (*self.*method)(target);
    };
  }

  void accept() {
    if (service_.stopping) return;
    error_code error;
    tcp::endpoint peer;
    tcp::socket socket(context_);
    if (!acceptor_.accept(socket, peer, error)) {
      admit(std::move(socket), peer.address().to_string());
    } else if (error != asio::error::would_block && error != asio::error::connection_aborted) {
      back_off(error);
      return;
    }
    await_client();
  }

  // Out of descriptors, most likely. The connection stays in the kernel's queue, and a stalled one makes way for it.
  void back_off(const error_code& error) {
    service_.warn("cannot accept a connection", error.message());
    if (const auto idlest = find_idlest(); idlest && idlest->stalled(SteadyClock::now())) drop(idlest);
    back_off_.expires_after(kAcceptBackOff);
    back_off_.async_wait(call(&Listener::await_client));
  }

  void admit(tcp::socket socket, std::string peer) {
    if (clients_.size() >= max_connections_) {
      service_.warn("too many connections", "dropping the idlest to stay within web.max_connections");
      drop(find_idlest());
    }
    error_code error;
    if (socket.set_option(tcp::no_delay(true), error)) return;
    const auto client = std::make_shared<Client>(std::move(socket), std::move(peer), service_);
    clients_.push_back(client);
    advance(client);
  }

  // A response that is being read goes last, and before it a request that waits for the server.
  ClientPointer find_idlest() const {
    const auto now = SteadyClock::now();
    ClientPointer idlest;
    std::pair<int, SteadyClock::time_point> lowest;
    for (const ClientPointer& client : clients_) {
      const bool flowing = client->connection.held_bytes() > 0 && !client->stalled(now);
      const std::pair rank(flowing ? 2 : client->parked ? 1 : 0, client->connection.idle_since());
      if (!idlest || rank < lowest) {
        idlest = client;
        lowest = rank;
      }
    }
    return idlest;
  }

  bool make_room() {
    const auto held = [this] {
      std::size_t bytes = 0;
      for (const ClientPointer& client : clients_) bytes += client->connection.held_bytes();
      return bytes;
    };
    if (held() < kResponseBudget) return true;
    std::erase_if(clients_, [now = SteadyClock::now()](const ClientPointer& client) {
      return client->connection.held_bytes() > 0 && client->stalled(now);
    });
    return held() < kResponseBudget;
  }

  void drop(const ClientPointer& client) { std::erase(clients_, client); }

  void expire(const ClientPointer& client) {
    if (client->connection.deadline() <= SteadyClock::now()) drop(client);
  }

  void advance(const ClientPointer& client) {
    client->parked = false;  // in case the handler calls stop()
    const Wait wait = client->connection.advance();
    client->parked = wait == Wait::server;
    switch (wait) {
      case Wait::closed: drop(client); return;
      case Wait::server: schedule_retry(); break;
      case Wait::turn: asio::post(context_, [resume = call(&Listener::advance, client)] { resume({}); }); break;
      case Wait::readable:
      case Wait::writable:
        client->socket.async_wait(wait == Wait::readable ? tcp::socket::wait_read : tcp::socket::wait_write,
                                  call(&Listener::advance, client));
        break;
    }
    if (client->timer.expiry() != client->connection.deadline()) {
      client->timer.expires_at(client->connection.deadline());
      client->timer.async_wait(call(&Listener::expire, client));
    }
  }

  void schedule_retry() {
    if (std::exchange(retry_pending_, true)) return;
    retry_.expires_after(kRetryInterval);
    retry_.async_wait(call(&Listener::retry_parked));
  }

  // The newest request first: a scrape should not queue behind a crowd that never reads its answers.
  void retry_parked() {
    retry_pending_ = false;
    std::vector<ClientPointer> parked = clients_;
    std::erase_if(parked, [](const ClientPointer& client) { return !client->parked; });
    std::ranges::sort(parked, std::greater(), [](const auto& client) { return client->connection.idle_since(); });
    for (const ClientPointer& client : parked) {
      if (!service_.stopping) advance(client);
    }
  }

  asio::io_context& context_;
  std::size_t max_connections_;
  Security security_;
  Service service_;
  tcp::acceptor acceptor_;
  std::string address_;
  asio::steady_timer back_off_;
  asio::steady_timer retry_;
  bool retry_pending_ = false;
  std::vector<ClientPointer> clients_;
};

Server::Server(asio::io_context& context, Options options, Handler handler)
    : listener_(std::make_shared<Listener>(context, std::move(options), std::move(handler))) {
  listener_->await_client();
}

Server::~Server() = default;

std::string Server::address() const { return listener_->address(); }

void Server::stop() { listener_->stop(); }

void check_web_config(const std::string& path) { const Security loaded(path, {}); }

}  // namespace gctail::http
