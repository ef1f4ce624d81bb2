// What the server asks of a handler, and what it gets back.
#pragma once

#include <functional>
#include <string>
#include <string_view>

namespace gctail::http {

// As sent, not percent-decoded, and valid only during the call.
struct Request {
  std::string_view path;
  std::string_view query;  // without the `?`
};

struct Response {
  int status = 200;
  std::string content_type = "text/plain; charset=utf-8";
  std::string body;
};

// Called for GET and HEAD. An exception gives a 500.
using Handler = std::function<Response(const Request&)>;

using Warn = std::function<void(std::string_view)>;

}  // namespace gctail::http
