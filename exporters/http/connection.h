// One client's conversation: read a request, check its password, answer, and again. It knows nothing of the event
// loop; advance() does what can be done now and says what it waits for.
#pragma once

#include <chrono>
#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <string>

#include "exporters/http/channel.h"
#include "exporters/http/message.h"
#include "exporters/http/reply.h"
#include "exporters/http/request_parser.h"
#include "exporters/http/security.h"
#include "exporters/http/warnings.h"

namespace gctail::http {

using SteadyClock = std::chrono::steady_clock;

// What all connections share.
struct Service {
  Handler handler;
  std::function<bool()> has_room;  // for another response
  ThrottledWarnings warn;
  Security& security;
  SteadyClock::duration request_timeout;
  bool stopping = false;
};

class Connection {
 public:
  Connection(int socket, std::string peer, Service& service);

  Wait advance();

  SteadyClock::time_point deadline() const { return deadline_; }
  // Trickling a request does not renew this; reading a response does.
  SteadyClock::time_point idle_since() const { return idle_since_; }
  std::size_t held_bytes() const { return reply_ ? reply_->head.size() + reply_->body.size() : 0; }
  bool in_flight() const { return state_ == State::answering || state_ == State::writing; }

 private:
  enum class State : std::uint8_t { idle, reading, answering, writing, draining };

  void enter(State state);

  // One step each; nothing means that there is more to do at once.
  std::optional<Wait> read();
  std::optional<Wait> answer();
  std::optional<Wait> write();
  std::optional<Wait> drain();

  std::optional<Response> respond();

  Service& service_;
  std::string peer_;
  std::unique_ptr<Channel> channel_;
  RequestParser parser_;
  ParsedRequest request_;
  std::shared_ptr<const PasswordCheck> password_check_;
  std::optional<Reply> reply_;
  std::size_t sent_ = 0;
  State state_ = State::reading;
  SteadyClock::time_point idle_since_;
  SteadyClock::time_point deadline_;
};

}  // namespace gctail::http
