#include "agent/checkpoint/migrations/migrations.h"

namespace gctail::checkpoint {

std::span<const Migration> migrations_of(Format /*format*/) { return {}; }

}  // namespace gctail::checkpoint
