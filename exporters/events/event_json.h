// Events as JSON, one object a line. docs/events.md lists the fields.
#pragma once

#include <memory>
#include <string>

#include "model/events.h"

namespace gctail {

// A sink that appends to `out`, which the caller drains as it likes.
std::unique_ptr<EventSink> make_json_sink(std::string& out);

}  // namespace gctail
