#include "exporters/http/tls.h"

namespace gctail::http {

TlsAcceptor make_tls_acceptor(const TlsConfig& config) {
  config.origin.fail_at_key("this gctail was built without TLS; build it with -DGCTAIL_TLS=ON");
}

bool equal_in_constant_time(const char* left, const char* right, std::size_t size) {
  volatile int difference = 0;
  for (std::size_t i = 0; i < size; ++i) difference = difference | (left[i] ^ right[i]);
  return difference == 0;
}

}  // namespace gctail::http
