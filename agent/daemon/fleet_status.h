// Tells the status page what the fleet knows.
#pragma once

#include "agent/fleet/fleet.h"
#include "base/clock.h"
#include "exporters/status/status_page.h"

namespace gctail {

// It points into the fleet, and is valid until that next works.
status::FleetStatus status_of(const Fleet& fleet, const Clock& clock);

}  // namespace gctail
