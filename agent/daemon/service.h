// What the agent does, apart from waiting: it holds the fleet and its checkpoint, answers requests, and reloads.
#pragma once

#include <optional>
#include <string>

#include "agent/checkpoint/store.h"
#include "agent/command_line.h"
#include "agent/fleet/fleet.h"
#include "exporters/http/message.h"

namespace gctail {

class Service {
 public:
  // Restores the checkpoint, and writes the first one.
  Service(Invocation call, const config::Config& config);

  Fleet& fleet() { return fleet_; }
  http::Response respond(const http::Request& request);
  std::int64_t scrapes() const { return scrapes_; }

  // Keeps the running configuration where the new one is wrong.
  void reload();
  // Does nothing where nothing has changed.
  void save();
  void save_if_due();

 private:
  std::string metrics_page();

  Invocation call_;
  std::optional<checkpoint::Store> store_;
  Fleet fleet_;
  Nanos last_save_ = 0;
  std::int64_t scrapes_ = 0;
  std::size_t last_page_size_ = 0;
  bool last_reload_succeeded_ = true;
};

}  // namespace gctail
