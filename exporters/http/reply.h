// Turns a handler's response into the message that Beast sends: it adds the headers and compresses a large body.
#pragma once

#include <boost/beast/http/message.hpp>
#include <boost/beast/http/string_body.hpp>

#include "exporters/http/message.h"
#include "exporters/http/request_parser.h"
#include "exporters/http/web_config.h"

namespace gctail::http {

using Reply = beast::http::response<beast::http::string_body>;

// The `configured` headers replace the server's own of the same name.
Reply make_reply(const RequestParser& request, Response response, bool keep_alive, const Headers& configured);

}  // namespace gctail::http
