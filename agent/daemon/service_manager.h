// systemd's notify protocol, which is one datagram for each message. Without NOTIFY_SOCKET it does nothing.
#pragma once

#include <chrono>
#include <optional>
#include <string_view>

namespace gctail::service_manager {

void ready();
void reloading();
void stopping();
void alive();

// Returns how often alive() must be called, if the unit has a watchdog.
std::optional<std::chrono::microseconds> watchdog_period();

}  // namespace gctail::service_manager
