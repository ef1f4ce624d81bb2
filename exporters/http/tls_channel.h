#pragma once

#include <openssl/types.h>

#include <memory>
#include <string>

#include "exporters/http/channel.h"

namespace gctail::http {

// The channel keeps its context alive, so a reload does not disturb open connections.
std::unique_ptr<Channel> open_tls_channel(int socket, std::shared_ptr<SSL_CTX> context);

// The cause of OpenSSL's latest failure. Clears its queue of errors.
std::string take_openssl_error();

}  // namespace gctail::http
