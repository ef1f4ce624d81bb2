// A JVM's labels as the query of a link: ?jvm=app&pod=web-1
#pragma once

#include <string>
#include <string_view>

#include "exporters/prometheus/exposition.h"

namespace gctail::status {

// Without the `?`.
std::string to_query(const Labels& labels);
Labels parse_query(std::string_view query);

}  // namespace gctail::status
