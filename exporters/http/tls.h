// Everything that needs OpenSSL. A build without it compiles tls_disabled.cc in place of tls.cc.
#pragma once

#include <cstddef>
#include <functional>
#include <memory>

#include "exporters/http/message.h"
#include "exporters/http/transport.h"
#include "exporters/http/web_config.h"

namespace gctail::http {

// Wraps an accepted socket. The handshake is part of the first read, and `on_failure` is told why it failed.
using TlsAcceptor = std::function<std::unique_ptr<Transport>(tcp::socket& socket, Warn on_failure)>;

// Reads the certificates and the key, or throws config::Error. OpenSSL is not initialised before the first call.
TlsAcceptor make_tls_acceptor(const TlsConfig& config);

// Takes the same time whichever of the bytes differ.
bool equal_in_constant_time(const char* left, const char* right, std::size_t size);

}  // namespace gctail::http
