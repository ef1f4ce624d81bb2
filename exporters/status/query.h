// Writes a JVM's labels as the query of a link, such as "jvm=app&pod=web-1", and reads them back.
#pragma once

#include <string>
#include <string_view>

#include "exporters/prometheus/exposition.h"

namespace gctail::status {

std::string to_query(const Labels& labels);
Labels parse_query(std::string_view query);

}  // namespace gctail::status
