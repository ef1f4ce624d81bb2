// What the sources, JVMs and logs of one agent share.
#pragma once

#include <cstdint>
#include <deque>
#include <map>
#include <set>
#include <string>

#include "agent/checkpoint/records.h"
#include "agent/fleet/watcher.h"
#include "config/config.h"
#include "exporters/prometheus/exposition.h"

namespace gctail {

class Jvm;

struct Roster {
  explicit Roster(config::Config initial) : config(std::move(initial)), watcher(config.discovery.inotify) {}

  config::Config config;
  Watcher watcher;

  // No two JVMs share labels, and no family is read twice, whichever sources match it.
  std::set<Labels> labels_in_use;
  std::multiset<std::string> open_families;
  std::map<std::string, DormantLog> dormant;  // by family

  std::set<const Jvm*> jvms;
  std::deque<Jvm*> runnable;  // have something to read, in the order of their turns
  bool has_unsaved_changes = true;
};

}  // namespace gctail
