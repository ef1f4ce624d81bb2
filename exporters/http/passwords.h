// Basic authentication against bcrypt hashes.
//
// One hash takes 50 ms or more by design, so it cannot run on the loop. A thread, started at the first need, takes the
// checks in turn. A user's last accepted password is remembered, so that scrapes cost no hash and never queue. After a
// wrong password the thread rests, which leaves most of a CPU quota to the loop, and serves other addresses first.
#pragma once

#include <atomic>
#include <condition_variable>
#include <cstdint>
#include <deque>
#include <map>
#include <memory>
#include <mutex>
#include <string>
#include <string_view>
#include <thread>

namespace gctail::http {

using PasswordHashes = std::map<std::string, std::string>;  // by user

bool is_bcrypt_hash(std::string_view text);

enum class Verdict : std::uint8_t { pending, granted, denied };

struct PasswordCheck {
  std::atomic<Verdict> verdict = Verdict::denied;
  std::string peer;
  std::string user;
  std::string password;
};

class Passwords {
 public:
  Passwords() = default;
  ~Passwords();

  void set_users(const PasswordHashes& hashes);

  // Takes the value of an Authorization header. Dropping the result cancels the check.
  std::shared_ptr<const PasswordCheck> check(std::string_view authorization, const std::string& peer);

 private:
  void work();
  void move_to_back(const std::string& peer);
  bool remembered(const PasswordCheck& check) const;
  bool verify(const PasswordCheck& check, std::unique_lock<std::mutex>& lock);

  std::mutex mutex_;  // guards all but the thread
  std::condition_variable wake_;
  PasswordHashes hashes_;
  std::map<std::string, std::string> accepted_;     // at most one password for each user
  std::deque<std::weak_ptr<PasswordCheck>> queue_;  // at most one live check for each connection
  bool closing_ = false;
  std::thread worker_;
};

}  // namespace gctail::http
