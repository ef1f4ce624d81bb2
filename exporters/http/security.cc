#include "exporters/http/security.h"

#include <sys/stat.h>

#include <algorithm>
#include <utility>

#include "config/error.h"
#include "config/text.h"
#include "exporters/http/web_config.h"

namespace gctail::http {

Security::Security(std::string path, Warn warn) : path_(std::move(path)), warn_(std::move(warn)) {
  if (!path_.empty()) load(true);
}

// Follows links, so that Kubernetes' swap of a mounted secret shows as a new inode. A pipe never changes.
Security::Stamp Security::stamp_of(const std::string& path) {
  struct stat status{};
  if (::stat(path.c_str(), &status) != 0 || !S_ISREG(status.st_mode)) return {};
  return {static_cast<std::int64_t>(status.st_dev), static_cast<std::int64_t>(status.st_ino), status.st_size,
          status.st_ctim.tv_sec, status.st_ctim.tv_nsec};
}

// Each file is stamped before it is read, so that a change in between is seen next time.
void Security::load(bool first) {
  stamps_ = {{path_, stamp_of(path_)}};
  WebConfig web = load_web_config(path_);
  // A file that is being rewritten is empty for a moment, which must not open the server to everyone.
  if (!first && (web.tls.has_value() != static_cast<bool>(tls_) || (needs_password_ && web.users.empty()))) {
    throw config::Error(config::printable(path_) + ": switching TLS on or off, or passwords off, needs a restart");
  }
  if (web.tls) {
    for (const auto* pem : {&web.tls->certificate, &web.tls->key, &web.tls->client_ca}) {
      if (*pem && !(*pem)->path.empty()) stamps_[(*pem)->path] = stamp_of((*pem)->path);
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
      std::ranges::any_of(stamps_, [](const auto& file) { return stamp_of(file.first) != file.second; });
  // A load can also fail for want of descriptors, which no change of the files will mend.
  if (!changed && (failure_.empty() || now < retry_at_)) return;
  try {
    load(false);
    failure_.clear();
  } catch (const config::Error& error) {
    retry_at_ = now + std::chrono::seconds(1);
    if (std::exchange(failure_, error.what()) != error.what() && warn_) {
      warn_("keeping the previous web configuration: " + failure_);
    }
  }
}

std::unique_ptr<Channel> Security::open_channel(int socket) const {
  return tls_ ? tls_(socket) : std::make_unique<Channel>(socket);
}

std::shared_ptr<const PasswordCheck> Security::check_password(std::string_view authorization, const std::string& peer) {
  return needs_password_ ? passwords_.check(authorization, peer) : nullptr;
}

}  // namespace gctail::http
