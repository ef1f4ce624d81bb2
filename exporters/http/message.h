// What the server passes to a handler, and what the handler returns.
#pragma once

#include <functional>
#include <string>
#include <string_view>

namespace gctail::http {

// The text is not percent-decoded, and is valid only during the call of the handler.
struct Request {
  std::string_view path;
  std::string_view query;  // This excludes the `?`.
};

struct Response {
  int status = 200;
  std::string content_type = "text/plain; charset=utf-8";
  std::string body;
};

// The server calls this for GET and HEAD. If it throws, the client gets status 500.
using Handler = std::function<Response(const Request&)>;

using Warn = std::function<void(std::string_view)>;

}  // namespace gctail::http
