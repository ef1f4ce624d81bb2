#include "exporters/http/request_parser.h"

#include <boost/beast/http/basic_parser.hpp>
#include <boost/beast/http/rfc7230.hpp>
#include <boost/beast/http/status.hpp>

namespace gctail::http {
namespace {

namespace beast = boost::beast;
using beast::error_code;
using Text = beast::string_view;

constexpr std::uint32_t kMaxHeaderBytes = 16 * 1024;
constexpr std::uint64_t kMaxBodyBytes = std::uint64_t{8} * 1024;

bool accepts_gzip(Text codings) {
  for (const auto& [coding, parameters] : beast::http::ext_list(codings)) {
    if (!beast::iequals(coding, "gzip")) continue;
    for (const auto& [name, value] : parameters) {
      if (beast::iequals(name, "q")) return value.find_first_not_of("0.") != Text::npos;
    }
    return true;
  }
  return false;
}

// A client that talks to a proxy sends `http://host/path`.
std::string_view without_authority(std::string_view target) {
  if (!target.starts_with("http://") && !target.starts_with("https://")) return target;
  const std::size_t path = target.find('/', target.find("//") + 2);
  return path == std::string_view::npos ? "/" : target.substr(path);
}

}  // namespace

// Keeps the few fields that matter, and drops the body.
class RequestParser::Parser final : public beast::http::basic_parser<true> {
 public:
  Parser() {
    header_limit(kMaxHeaderBytes);
    body_limit(kMaxBodyBytes);
  }

  ParsedRequest request;

 private:
  void on_request_impl(beast::http::verb verb, Text /*method*/, Text target, int /*version*/,
                       error_code& /*error*/) override {
    request.method = verb == beast::http::verb::get    ? Method::get
                     : verb == beast::http::verb::head ? Method::head
                                                       : Method::other;
    const std::string_view local = without_authority(target);
    const std::size_t question = local.find('?');
    request.path = local.substr(0, question);
    if (question != std::string_view::npos) request.query = local.substr(question + 1);
  }

  void on_field_impl(beast::http::field field, Text /*name*/, Text value, error_code& /*error*/) override {
    if (field == beast::http::field::authorization) request.authorization = value;
    if (field == beast::http::field::accept_encoding && accepts_gzip(value)) request.accepts_gzip = true;
  }

  std::size_t on_body_impl(Text body, error_code& /*error*/) override { return body.size(); }
  std::size_t on_chunk_body_impl(std::uint64_t /*remain*/, Text body, error_code& /*error*/) override {
    return body.size();
  }
  void on_response_impl(int /*code*/, Text /*reason*/, int /*version*/, error_code& /*error*/) override {}
  void on_header_impl(error_code& /*error*/) override {}
  void on_body_init_impl(const boost::optional<std::uint64_t>& /*length*/, error_code& /*error*/) override {}
  void on_chunk_header_impl(std::uint64_t /*size*/, Text /*extensions*/, error_code& /*error*/) override {}
  void on_finish_impl(error_code& /*error*/) override {}
};

RequestParser::RequestParser() = default;
RequestParser::~RequestParser() = default;

std::optional<ParsedRequest> RequestParser::next() {
  if (!parser_) {
    input_.erase(0, input_.find_first_not_of("\r\n"));
    if (input_.empty()) return std::nullopt;
    parser_ = std::make_unique<Parser>();
  }
  ParsedRequest& request = parser_->request;
  // Another method is refused without waiting for its body.
  while (!parser_->is_done() && (!parser_->is_header_done() || request.method != Method::other)) {
    if (input_.empty()) return std::nullopt;
    error_code error;
    input_.erase(0, parser_->put(boost::asio::buffer(input_), error));
    if (!error) continue;
    const bool incomplete = error == beast::http::error::need_more;
    if (incomplete && input_.size() <= kMaxHeaderBytes) return std::nullopt;
    if (error == beast::http::error::body_limit || (incomplete && parser_->is_header_done())) {
      request.refusal = 413;
    } else {
      request.refusal = incomplete || error == beast::http::error::header_limit ? 431 : 400;
    }
    break;
  }
  request.keep_alive = request.refusal == 0 && parser_->is_done() && parser_->keep_alive();
  ParsedRequest complete = std::move(request);
  parser_.reset();
  return complete;
}

std::string_view reason_phrase(int status) {
  return beast::http::obsolete_reason(beast::http::int_to_status(static_cast<unsigned>(status)));
}

}  // namespace gctail::http
