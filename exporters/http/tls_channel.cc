#include "exporters/http/tls_channel.h"

#include <openssl/err.h>
#include <openssl/ssl.h>

#include <utility>

namespace gctail::http {
namespace {

constexpr std::string_view kAnswerToPlainHttp =
    "HTTP/1.1 400 Bad Request\r\nConnection: close\r\nContent-Type: text/plain\r\nContent-Length: 24\r\n\r\n"
    "This port speaks HTTPS.\n";

int report(BIO* bio, const Transfer& transfer, std::size_t* count) {
  BIO_clear_retry_flags(bio);
  if (transfer.wait == Wait::readable) BIO_set_retry_read(bio);
  if (transfer.wait == Wait::writable) BIO_set_retry_write(bio);
  *count = transfer.bytes;
  return transfer.bytes > 0 ? 1 : 0;
}

// OpenSSL's own socket BIO would raise SIGPIPE; this one goes through a plain Channel.
const BIO_METHOD* channel_method() {
  static const BIO_METHOD* const method = [] {
    BIO_METHOD* made = BIO_meth_new(BIO_get_new_index() | BIO_TYPE_SOURCE_SINK, "channel");
    BIO_meth_set_read_ex(made, [](BIO* bio, char* data, std::size_t size, std::size_t* count) {
      return report(bio, static_cast<Channel*>(BIO_get_data(bio))->read({data, size}), count);
    });
    BIO_meth_set_write_ex(made, [](BIO* bio, const char* data, std::size_t size, std::size_t* count) {
      return report(bio, static_cast<Channel*>(BIO_get_data(bio))->write({data, size}), count);
    });
    BIO_meth_set_ctrl(made, [](BIO*, int command, long, void*) { return command == BIO_CTRL_FLUSH ? 1L : 0L; });
    return made;
  }();
  return method;
}

class TlsChannel final : public Channel {
 public:
  TlsChannel(int socket, std::shared_ptr<SSL_CTX> context)
      : Channel(socket), plain_(socket), context_(std::move(context)), session_(SSL_new(context_.get()), SSL_free) {
    BIO* bio = session_ ? BIO_new(channel_method()) : nullptr;
    if (bio == nullptr) throw std::bad_alloc();
    BIO_set_data(bio, &plain_);
    BIO_set_init(bio, 1);
    SSL_set_bio(session_.get(), bio, bio);
    SSL_set_accept_state(session_.get());
  }

  Transfer read(std::span<char> buffer) override {
    if (finished_) return plain_.read(buffer);
    std::size_t count = 0;
    const bool in_handshake = SSL_is_init_finished(session_.get()) == 0;
    ERR_clear_error();
    if (SSL_read_ex(session_.get(), buffer.data(), buffer.size(), &count) == 1) return {.bytes = count};
    Transfer transfer{.wait = awaited()};
    // A client that only connects and leaves, such as a TCP probe, puts no error in the queue.
    if (transfer.wait == Wait::closed && in_handshake && ERR_peek_error() != 0) transfer.fault = explain_failure();
    return transfer;
  }

  Transfer write(std::string_view bytes) override {
    std::size_t count = 0;
    ERR_clear_error();
    if (SSL_write_ex(session_.get(), bytes.data(), bytes.size(), &count) == 1) return {.bytes = count};
    return {.wait = awaited()};
  }

  void finish_writing() override {
    SSL_shutdown(session_.get());
    plain_.finish_writing();
    finished_ = true;
  }

 private:
  Wait awaited() const {
    switch (SSL_get_error(session_.get(), 0)) {
      case SSL_ERROR_WANT_READ: return Wait::readable;
      case SSL_ERROR_WANT_WRITE: return Wait::writable;
      default: return Wait::closed;
    }
  }

  std::string explain_failure() {
    if (ERR_GET_REASON(ERR_peek_error()) == SSL_R_HTTP_REQUEST) plain_.write(kAnswerToPlainHttp);
    char unread[16 * 1024];
    plain_.read(unread);  // or closing would reset the connection before the client has read why
    const long verdict = SSL_get_verify_result(session_.get());
    if (verdict == X509_V_ERR_APPLICATION_VERIFICATION) return "the certificate has none of client_allowed_sans";
    return verdict == X509_V_OK ? take_openssl_error() : X509_verify_cert_error_string(verdict);
  }

  Channel plain_;
  std::shared_ptr<SSL_CTX> context_;
  std::unique_ptr<SSL, decltype(&SSL_free)> session_;
  bool finished_ = false;
};

}  // namespace

std::unique_ptr<Channel> open_tls_channel(int socket, std::shared_ptr<SSL_CTX> context) {
  return std::make_unique<TlsChannel>(socket, std::move(context));
}

std::string take_openssl_error() {
  const char* reason = ERR_reason_error_string(ERR_peek_error());
  ERR_clear_error();
  return reason != nullptr ? reason : "unknown error";
}

}  // namespace gctail::http
