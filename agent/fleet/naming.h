// From a configured source and a file that it matched to a JVM's labels.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "agent/checkpoint/records.h"
#include "config/config.h"
#include "exporters/prometheus/exposition.h"
#include "tail/find/pattern.h"

namespace gctail {

// Of a pattern, so that one file has one name in a checkpoint and across sources.
std::string absolute_path(const std::string& path);
// With the links among its folders followed. The file's own name stays, since a family is known by it.
std::string resolved_path(const std::string& path);
// Whether `path` is one of the rotated files of the log `family`.
bool is_archive_of(const std::string& path, const std::string& family);
bool has_wildcard(std::string_view path);
bool has_capture(std::string_view path);
// Whether it names exactly one family.
bool is_literal(const std::string& path);

// `pattern` with each `{name}` replaced by that capture, which matches only itself.
std::string pattern_with_captures(const std::string& pattern, std::vector<Capture> captures);

std::vector<Capture> captures_of(const tail::Match& match);
JvmOrigin origin_of(const std::string& source_path, const tail::Match& match);
Labels labels_of(const config::Config& config, const config::Source& source, const JvmOrigin& origin);
// The second JVM named `app` is `app-2`.
Labels in_slot(Labels labels, std::int64_t slot);

// The `jvm` label of a file that is read alone.
std::string default_jvm_name(const std::string& file);

}  // namespace gctail
