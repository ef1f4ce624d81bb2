#include "exporters/http/security.h"

#include <fmt/format.h>
#include <sys/stat.h>

#include <algorithm>
#include <utility>

#include "base/text.h"
#include "config/error.h"

namespace gctail::http {

Security::Security(std::string path, Warn warn) : path_(std::move(path)), warn_(std::move(warn)) {
  if (!path_.empty()) load(true);
}

// This follows links, so Kubernetes' swap of a mounted secret shows as a new inode. A pipe never changes.
Security::FileVersion Security::version_of(const std::string& path) {
  struct stat status{};
  if (::stat(path.c_str(), &status) != 0 || !S_ISREG(status.st_mode)) return {};
  return {static_cast<std::int64_t>(status.st_dev), static_cast<std::int64_t>(status.st_ino), status.st_size,
          status.st_ctim.tv_sec, status.st_ctim.tv_nsec};
}

// The version of each file is noted before it is read, so that a change in between is seen next time.
void Security::load(bool first) {
  versions_ = {{path_, version_of(path_)}};
  WebConfig web = load_web_config(path_);
  // A file that is being rewritten is empty for a moment, which must not open the server to everyone.
  if (!first && (web.tls.has_value() != static_cast<bool>(tls_) || (needs_password_ && web.users.empty()))) {
    throw config::Error(
        fmt::format("{}: switching TLS on or off, or passwords off, needs a restart", printable(path_)));
  }
  if (web.tls) {
    for (const auto* pem : {&web.tls->certificate, &web.tls->key, &web.tls->client_ca}) {
      if (*pem && !(*pem)->path.empty()) versions_[(*pem)->path] = version_of((*pem)->path);
    }
    tls_ = make_tls_acceptor(*web.tls);
  }
  needs_password_ = !web.users.empty();
  passwords_.set_users(web.users);
  headers_ = std::move(web.headers);
}

void Security::refresh() {
  const auto now = std::chrono::steady_clock::now();
  const bool changed =
      std::ranges::any_of(versions_, [](const auto& file) { return version_of(file.first) != file.second; });
  // A load can also fail for want of descriptors, which no change of the files will mend.
  if (!changed && (last_failure_.empty() || now < retry_at_)) return;
  try {
    load(false);
    last_failure_.clear();
  } catch (const config::Error& error) {
    retry_at_ = now + std::chrono::seconds(1);
    if (std::exchange(last_failure_, error.what()) != error.what()) {
      warn_("keeping the previous web configuration: " + last_failure_);
    }
  }
}

std::unique_ptr<Transport> Security::open_transport(tcp::socket& socket, Warn on_failed_handshake) const {
  return tls_ ? tls_(socket, std::move(on_failed_handshake)) : std::make_unique<Transport>(socket);
}

std::shared_ptr<const PasswordCheck> Security::check_password(std::string_view authorization, const std::string& peer) {
  return needs_password_ ? passwords_.check(authorization, peer) : nullptr;
}

}  // namespace gctail::http
