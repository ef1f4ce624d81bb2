#include "exporters/http/reply.h"

#include <zlib.h>

#include <limits>
#include <optional>
#include <utility>

namespace gctail::http {
namespace {

// The metrics of one or two JVMs are smaller than this, so a sidecar never allocates zlib's 256 KiB of tables.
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

Reply make_reply(const RequestParser& request, Response response, bool keep_alive, const Headers& configured) {
  Reply reply;
  reply.result(response.status);
  if (response.body.size() >= kLargeBody) {
    reply.set("Vary", "Accept-Encoding");
    if (auto packed = request.accepts_gzip() ? gzip(response.body) : std::nullopt) {
      response.body.swap(*packed);
      reply.set("Content-Encoding", "gzip");
    }
  }
  reply.content_length(response.body.size());
  reply.set("Content-Type", response.content_type);
  reply.set("Connection", keep_alive ? "keep-alive" : "close");
  reply.set("Cache-Control", "no-store");
  reply.set("X-Content-Type-Options", "nosniff");
  if (response.content_type.starts_with("text/html")) reply.set("Content-Security-Policy", kPagePolicy);
  if (response.status == 401) reply.set("WWW-Authenticate", "Basic realm=\"gctail\"");
  if (response.status == 405) reply.set("Allow", "GET, HEAD");
  for (const auto& [name, value] : configured) reply.set(name, value);
  if (!request.is_head()) reply.body() = std::move(response.body);
  return reply;
}

}  // namespace gctail::http
