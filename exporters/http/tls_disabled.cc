#include "exporters/http/tls.h"
#include "exporters/http/web_config.h"

namespace gctail::http {

TlsAcceptor make_tls_acceptor(const TlsConfig& config) {
  config.origin.fail_at_key("this gctail was built without TLS; build it with -DGCTAIL_TLS=ON");
}

}  // namespace gctail::http
