// A response as it goes on the wire.
#pragma once

#include <map>
#include <string>

#include "exporters/http/message.h"
#include "exporters/http/request_parser.h"

namespace gctail::http {

using Headers = std::map<std::string, std::string>;

// Two parts, so that a large body is never copied; a small one is appended to the head.
struct Reply {
  std::string head;
  std::string body;
};

Response status_response(int status);

// `configured` headers replace the server's own of the same name.
Reply make_reply(const ParsedRequest& request, Response response, const Headers& configured);

}  // namespace gctail::http
