// The file of --web.config.file, in the format of Prometheus's exporter toolkit.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "config/setting.h"
#include "exporters/http/passwords.h"
#include "exporters/http/reply.h"

namespace gctail::http {

// PEM in the file itself (`cert`) or in another (`cert_file`).
struct Pem {
  config::Setting origin;
  std::string path;  // empty when the text is inline

  std::string read() const;
};

enum class TlsVersion : std::uint8_t { v1_0, v1_1, v1_2, v1_3 };

struct TlsConfig {
  config::Setting origin;
  std::optional<Pem> certificate;
  std::optional<Pem> key;
  std::optional<Pem> client_ca;
  bool asks_for_client_certificate = false;
  bool requires_client_certificate = false;
  bool verifies_client_certificate = false;
  std::vector<std::string> client_allowed_sans;
  TlsVersion min_version = TlsVersion::v1_2;
  TlsVersion max_version = TlsVersion::v1_3;
  std::vector<config::Setting> cipher_suites;  // only the TLS library knows their names
  std::vector<std::string> curves;             // as OpenSSL names them
  bool prefer_server_cipher_suites = true;
};

struct WebConfig {
  std::optional<TlsConfig> tls;
  PasswordHashes users;
  Headers headers;
};

// Reads no certificate yet. Throws config::Error, which never shows the file's values.
WebConfig load_web_config(const std::string& path);

}  // namespace gctail::http
