#pragma once

#include <map>
#include <string>

namespace gctail {

// The labels of a series, by name.
using Labels = std::map<std::string, std::string>;

}  // namespace gctail
