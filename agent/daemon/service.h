// What the agent does, apart from waiting: it holds the fleet and its checkpoint, answers requests, and reloads.
#pragma once

#include <optional>
#include <string>

#include "agent/checkpoint/store.h"
#include "agent/command_line.h"
#include "agent/fleet/fleet.h"
#include "base/clock.h"
#include "exporters/http/message.h"
#include "exporters/prometheus/agent_metrics.h"

namespace gctail {

class Service {
 public:
  // Restores the checkpoint, and writes the first one.
  Service(Invocation call, const config::Config& config, const Clock& clock);

  Fleet& fleet() { return fleet_; }
  http::Response respond(const http::Request& request);
  std::int64_t scrapes() const { return scrapes_; }

  // Keeps the running configuration if the new one is wrong.
  void reload();
  // Writes the checkpoint, if anything has changed since the last one.
  void save();
  void save_if_due();

 private:
  std::string metrics_page();

  Invocation call_;
  const Clock& clock_;
  AgentMetrics agent_metrics_;
  Exposition exposition_;
  std::optional<checkpoint::Store> store_;
  Fleet fleet_;
  Nanos last_save_ = 0;
  std::int64_t scrapes_ = 0;
  bool last_reload_succeeded_ = true;
};

}  // namespace gctail
