// Reads the brackets before a JRockit message. They and their order depend on the release and on -Xverbosedecorations:
//
//   [memory ]
//   [Sun Mar  1 10:15:02 2026][04711][memory ]
//   [INFO ][gcpause][Sun Mar  1 10:15:02 2026][1772360102310][04711] [OC#3]
#pragma once

#include <cstdint>
#include <optional>
#include <string_view>

#include "base/cursor.h"
#include "model/events.h"

namespace gctail::jrockit {

enum class Module : std::uint8_t { other, memory, gcpause };

struct MessagePrefix {
  Module module = Module::other;
  bool debug = false;
  std::string_view date;
  Optional<Nanos> epoch_time;
  std::optional<Generation> generation;  // R28 writes this and `number`, as in [OC#3].
  Optional<std::int64_t> number;

  Stamp stamp(Optional<Nanos> uptime = {}) const;
};

// Leaves the cursor at the message's first word.
MessagePrefix read_prefix(Cursor& cursor);

}  // namespace gctail::jrockit
