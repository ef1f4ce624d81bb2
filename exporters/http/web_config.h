// Reads the file of --web.config.file, which has the format of Prometheus's exporter toolkit.
#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "config/setting.h"
#include "exporters/http/passwords.h"

namespace gctail::http {

using Headers = std::map<std::string, std::string>;

// Certificates or a key, either in the file itself (`cert`) or in another file (`cert_file`).
struct Pem {
  config::Setting origin;
  std::string path;  // This is empty if the text is in the file itself.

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
  std::vector<config::Setting> cipher_suites;  // Only OpenSSL can check these names.
  std::vector<std::string> curves;             // These are OpenSSL's names.
  bool prefer_server_cipher_suites = true;
};

struct WebConfig {
  std::optional<TlsConfig> tls;
  PasswordHashes users;
  Headers headers;
};

// This does not read the certificates. It throws config::Error, which never shows the file's values.
WebConfig load_web_config(const std::string& path);

}  // namespace gctail::http
