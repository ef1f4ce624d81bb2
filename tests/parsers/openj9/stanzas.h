// Builds pieces of OpenJ9's XML for tests to put together.
#pragma once

#include <string>
#include <string_view>

namespace gctail::test {

inline constexpr std::string_view kVerboseGcRoot =
    "<verbosegc xmlns=\"http://www.ibm.com/j9/verbosegc\" version=\"7f3a21c9e_CMPRSS\">\n";

// Each `@` in the tag becomes a timestamp.
inline std::string stamped(std::string text, std::string_view second = "02") {
  for (std::size_t at = text.find('@'); at != std::string::npos; at = text.find('@')) {
    text.replace(at, 1, "timestamp=\"2026-03-01T10:15:" + std::string(second) + ".000\"");
  }
  return text + '\n';
}

inline std::string initialized_stanza(int id, std::string_view second = "00") {
  return std::string(kVerboseGcRoot) + stamped("<initialized id=\"" + std::to_string(id) + "\" @>", second) + R"(
    <attribute name="gcPolicy" value="-Xgcpolicy:gencon" />
    <attribute name="maxHeapSize" value="0x200000000" />
  </initialized>
)";
}

// Returns a stop of 7.5 ms around `inside`, with the ids `id` and the next.
inline std::string stop_stanza(std::string_view inside, int id = 2) {
  return stamped("<exclusive-start id=\"" + std::to_string(id) + "\" @>\n" + std::string(inside) +
                 "\n<exclusive-end id=\"" + std::to_string(id + 1) + R"(" @ durationms="7.500" />)");
}

// Returns one collection that takes an 8 GiB heap from 6 to 5 GiB.
inline std::string collection_stanza(const std::string& type, std::string_view inside = {}) {
  const std::string head = " type=\"" + type + R"(" contextid="1")";
  return "\n<gc-start" + head + ">\n<mem-info free=\"2147483648\" total=\"8589934592\">\n</gc-start>\n" +
         std::string(inside) + "\n<gc-end" + head +
         ">\n<mem-info free=\"3221225472\" total=\"8589934592\">\n</gc-end>\n<cycle-end" + head + " />\n";
}

}  // namespace gctail::test
