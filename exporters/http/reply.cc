#include "exporters/http/reply.h"

#include <zlib.h>

#include <limits>
#include <optional>

namespace gctail::http {
namespace {

// Above the scrape of a JVM or two, so that a sidecar never pays for zlib's 256 KiB of tables.
constexpr std::size_t kLargeBody = std::size_t{64} * 1024;

constexpr const char* kPagePolicy =
    "default-src 'none'; style-src 'unsafe-inline'; img-src data:; base-uri 'none'; form-action 'none'";

std::optional<std::string> gzip(std::string_view text) {
  constexpr int kGzipWindow = MAX_WBITS + 16;
  constexpr int kMemoryLevel = 8;
  z_stream stream{};
  if (text.size() > std::numeric_limits<uInt>::max() ||
      deflateInit2(&stream, Z_BEST_SPEED, Z_DEFLATED, kGzipWindow, kMemoryLevel, Z_DEFAULT_STRATEGY) != Z_OK) {
    return std::nullopt;
  }
  stream.next_in = reinterpret_cast<const Bytef*>(text.data());
  stream.avail_in = static_cast<uInt>(text.size());
  std::string packed;
  int status = Z_OK;
  while (status == Z_OK) {
    char block[16 * 1024];
    stream.next_out = reinterpret_cast<Bytef*>(block);
    stream.avail_out = sizeof block;
    status = deflate(&stream, Z_FINISH);
    packed.append(block, sizeof block - stream.avail_out);
  }
  deflateEnd(&stream);
  if (status != Z_STREAM_END) return std::nullopt;
  return packed;
}

}  // namespace

Response status_response(int status) { return {.status = status, .body = std::string(reason_phrase(status)) + '\n'}; }

Reply make_reply(const ParsedRequest& request, Response response, const Headers& configured) {
  Headers headers = configured;
  if (response.body.size() >= kLargeBody) {
    headers.emplace("Vary", "Accept-Encoding");
    if (auto packed = request.accepts_gzip ? gzip(response.body) : std::nullopt) {
      response.body.swap(*packed);
      headers.emplace("Content-Encoding", "gzip");
    }
  }
  headers.emplace("Content-Type", response.content_type);
  headers.emplace("Content-Length", std::to_string(response.body.size()));
  headers.emplace("Connection", request.keep_alive ? "keep-alive" : "close");
  headers.emplace("Cache-Control", "no-store");
  headers.emplace("X-Content-Type-Options", "nosniff");
  if (response.content_type.starts_with("text/html")) headers.emplace("Content-Security-Policy", kPagePolicy);
  if (response.status == 401) headers.emplace("WWW-Authenticate", "Basic realm=\"gctail\"");
  if (response.status == 405) headers.emplace("Allow", "GET, HEAD");

  Reply reply{.head = "HTTP/1.1 " + std::to_string(response.status) + ' '};
  reply.head.append(reason_phrase(response.status)).append("\r\n");
  for (const auto& [name, value] : headers) reply.head.append(name).append(": ").append(value).append("\r\n");
  reply.head += "\r\n";
  if (request.method == Method::head) return reply;
  if (response.body.size() < kLargeBody) {
    reply.head += response.body;
  } else {
    reply.body = std::move(response.body);
  }
  return reply;
}

}  // namespace gctail::http
