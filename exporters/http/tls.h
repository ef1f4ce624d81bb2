// The seam to OpenSSL, which is not initialised before the first call. A build without it has tls_disabled.cc.
#pragma once

#include <functional>
#include <memory>

#include "exporters/http/channel.h"

namespace gctail::http {

struct TlsConfig;

// Wraps an accepted socket. The handshake is part of the channel's first reads.
using TlsAcceptor = std::function<std::unique_ptr<Channel>(int socket)>;

// Reads the certificates and the key. Throws config::Error.
TlsAcceptor make_tls_acceptor(const TlsConfig& config);

}  // namespace gctail::http
