#include "exporters/http/connection.h"

#include <exception>
#include <utility>

namespace gctail::http {
namespace {

constexpr int kStepsPerTurn = 32;
constexpr std::size_t kReadBytes = 4096;
// Five minutes by default: longer than any scrape interval, so that Prometheus keeps its connection.
constexpr int kIdleTimeouts = 30;

}  // namespace

Connection::Connection(int socket, std::string peer, Service& service) : service_(service), peer_(std::move(peer)) {
  service_.security.refresh();
  channel_ = service_.security.open_channel(socket);
  enter(State::reading);
}

void Connection::enter(State state) {
  state_ = state;
  idle_since_ = SteadyClock::now();
  deadline_ = idle_since_ + service_.request_timeout * (state == State::idle ? kIdleTimeouts : 1);
}

Wait Connection::advance() {
  std::optional<Wait> wait;
  for (int step = 0; step < kStepsPerTurn && !wait; ++step) {
    switch (state_) {
      case State::idle:
      case State::reading: wait = read(); break;
      case State::answering: wait = answer(); break;
      case State::writing: wait = write(); break;
      case State::draining: wait = drain(); break;
    }
  }
  return wait.value_or(Wait::turn);
}

std::optional<Wait> Connection::read() {
  if (auto request = parser_.next()) {
    request_ = std::move(*request);
    service_.security.refresh();
    if (request_.refusal == 0) password_check_ = service_.security.check_password(request_.authorization, peer_);
    enter(State::answering);
    return std::nullopt;
  }
  if (state_ == State::idle && !parser_.between_requests()) enter(State::reading);
  char buffer[kReadBytes];
  const Transfer transfer = channel_->read(buffer);
  if (!transfer.fault.empty()) service_.warn("TLS handshake failed", transfer.fault + " (client " + peer_ + ')');
  if (transfer.bytes == 0) return transfer.wait;
  parser_.append({buffer, transfer.bytes});
  return std::nullopt;
}

std::optional<Response> Connection::respond() {
  if (request_.refusal != 0) return status_response(request_.refusal);
  const Verdict verdict = password_check_ ? password_check_->verdict.load() : Verdict::granted;
  if (verdict == Verdict::pending) return std::nullopt;
  if (verdict == Verdict::denied) {
    if (!request_.authorization.empty()) service_.warn("wrong user or password", "client " + peer_);
    return status_response(401);
  }
  if (request_.method == Method::other) return status_response(405);
  if (!service_.has_room()) return std::nullopt;
  try {
    return service_.handler({.path = request_.path, .query = request_.query});
  } catch (const std::exception& error) {
    service_.warn("cannot answer a request", error.what());
    return status_response(500);
  }
}

std::optional<Wait> Connection::answer() {
  auto response = respond();
  if (!response) return Wait::server;
  if (service_.stopping) request_.keep_alive = false;
  reply_ = make_reply(request_, std::move(*response), service_.security.headers());
  password_check_.reset();
  sent_ = 0;
  enter(State::writing);
  return std::nullopt;
}

std::optional<Wait> Connection::write() {
  const std::string_view head = reply_->head;
  const std::string_view body = reply_->body;
  const Transfer transfer =
      channel_->write(sent_ < head.size() ? head.substr(sent_) : body.substr(sent_ - head.size()));
  if (transfer.bytes == 0) return transfer.wait;
  sent_ += transfer.bytes;
  idle_since_ = SteadyClock::now();
  if (sent_ < held_bytes()) return std::nullopt;

  reply_.reset();
  if (request_.keep_alive && !service_.stopping) {
    enter(State::idle);
    return Wait::turn;
  }
  channel_->finish_writing();
  enter(State::draining);
  return std::nullopt;
}

// Closing a socket with unread input resets the connection, and the client would lose the response.
std::optional<Wait> Connection::drain() {
  char buffer[kReadBytes];
  const Transfer transfer = channel_->read(buffer);
  if (transfer.bytes > 0) return std::nullopt;
  return service_.stopping ? Wait::closed : transfer.wait;
}

}  // namespace gctail::http
