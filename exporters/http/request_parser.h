// Bytes to requests. The only user of Beast.
#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <string_view>

namespace gctail::http {

enum class Method : std::uint8_t { get, head, other };

struct ParsedRequest {
  int refusal = 0;  // the status for a malformed or oversized request, after which the rest is meaningless
  Method method = Method::get;
  std::string path;
  std::string query;
  std::string authorization;
  bool accepts_gzip = false;
  bool keep_alive = false;
};

class RequestParser {
 public:
  RequestParser();
  ~RequestParser();

  void append(std::string_view bytes) { input_ += bytes; }

  // The next request, once it is complete. Bytes after it are kept.
  std::optional<ParsedRequest> next();

  bool between_requests() const { return input_.empty() && !parser_; }

 private:
  class Parser;

  std::string input_;
  std::unique_ptr<Parser> parser_;
};

std::string_view reason_phrase(int status);

}  // namespace gctail::http
