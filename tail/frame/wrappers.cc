#include "tail/frame/wrappers.h"

#include <algorithm>
#include <charconv>
#include <optional>

#include "tail/frame/encoding.h"
#include "tail/text.h"

namespace gctail::tail {
namespace {

constexpr std::string_view kByteOrderMark = "\xEF\xBB\xBF";
constexpr std::size_t kMaxWord = 255;  // the longest host name

// A word and the one space after it.
std::optional<std::string_view> take_word(std::string_view& text) {
  const std::size_t end = text.substr(0, kMaxWord + 1).find(' ');
  if (end == 0 || end == std::string_view::npos) return std::nullopt;
  const std::string_view word = text.substr(0, end);
  text.remove_prefix(end + 1);
  return word;
}

// "host java[71]: ", of which only the pid is optional.
bool skip_host_and_tag(std::string_view& text, bool needs_pid = false) {
  std::string_view rest = text;
  const auto host = take_word(rest);
  if (!host || host->starts_with('[') || host->ends_with(':')) return false;
  const std::string_view tag = rest.substr(0, rest.substr(0, kMaxWord).find(' '));
  if (tag.size() < 2 || tag.size() >= kMaxWord || !tag.ends_with(needs_pid ? "]:" : ":")) return false;
  text = rest.substr(std::min(tag.size() + 1, rest.size()));
  return true;
}

std::size_t skip_fraction(std::string_view& text) { return skip(text, ".") ? skip_digits(text) : 0; }

std::optional<Record> prefixed(bool matched, std::string_view rest) {
  if (!matched) return std::nullopt;
  return Record{.wrapper = Wrapper::prefix, .text = rest};
}

std::optional<Record> cri_record(std::string_view text) {
  const bool is_stderr = skip(text, "stderr ");
  if (!is_stderr && !skip(text, "stdout ")) return std::nullopt;
  // More tags may follow the first, each after a colon.
  const std::string_view tags = text.substr(0, text.find(' '));
  const std::string_view first = tags.substr(0, tags.find(':'));
  if (first != "F" && first != "P") return std::nullopt;
  text.remove_prefix(std::min(tags.size() + 1, text.size()));
  return Record{.wrapper = Wrapper::cri, .text = text, .is_stderr = is_stderr, .is_partial = first == "P"};
}

// JDK 8's date stamp fails here, because a colon follows it.
std::optional<Record> after_iso_time(std::string_view text) {
  if (!skip_shape(text, "9999-99-99T99:99:99")) return std::nullopt;
  const std::size_t fraction = skip_fraction(text);
  const bool is_utc = skip(text, "Z");
  if (!is_utc && !((skip(text, "+") || skip(text, "-")) && (skip_shape(text, "99:99") || skip_shape(text, "9999")))) {
    return std::nullopt;
  }
  if (!text.empty() && !skip(text, " ")) return std::nullopt;
  if (const auto record = cri_record(text)) return record;
  // Runtimes print nanoseconds, less trailing zeros, and no tag: "CommandLine flags: " must not pass for one.
  if (fraction > 6) return prefixed(true, text);
  const bool is_tagged = skip_host_and_tag(text, is_utc && fraction > 3);
  return prefixed(is_tagged || fraction > 3, text);
}

std::optional<Record> after_calendar_time(std::string_view text) {
  if (skip_shape(text, "Aaa 9999-99-99 99:99:99 ")) {
    if (!take_word(text)) return std::nullopt;  // the zone, in journalctl's short-full
  } else {
    if (!skip_shape(text, "Aaa 99 99:99:99") && !skip_shape(text, "Aaa  9 99:99:99")) return std::nullopt;
    skip_fraction(text);
    if (!skip(text, " ")) return std::nullopt;
  }
  const bool is_tagged = skip_host_and_tag(text);
  return prefixed(is_tagged, text);
}

// journalctl's short-monotonic and short-unix.
std::optional<Record> after_seconds(std::string_view text) {
  const bool is_bracketed = skip(text, "[");
  if (is_bracketed) text.remove_prefix(std::min(text.find_first_not_of(' '), text.size()));
  const bool matched = skip_digits(text) > 0 && skip_fraction(text) == 6 && skip(text, is_bracketed ? "] " : " ") &&
                       skip_host_and_tag(text);
  return prefixed(matched, text);
}

// Where the unescaped `closer` is, or npos.
std::size_t find_closer(std::string_view text, char closer) {
  for (std::size_t i = 0; i < text.size(); ++i) {
    if (text[i] == closer) return i;
    if (text[i] == '\\') ++i;
  }
  return std::string_view::npos;
}

// RFC 5424 after its version: time, host, application, pid, message id, structured data.
std::optional<Record> after_syslog_version(std::string_view text) {
  for (int field = 0; field < 5; ++field) {
    if (!take_word(text)) return std::nullopt;
  }
  if (!skip(text, "-")) {
    if (!text.starts_with('[')) return std::nullopt;
    while (text.starts_with('[')) {
      const std::size_t end = find_closer(text, ']');
      if (end == std::string_view::npos) return std::nullopt;
      text.remove_prefix(end + 1);
    }
  }
  if (!text.empty() && !skip(text, " ")) return std::nullopt;
  skip(text, kByteOrderMark);
  return prefixed(true, text);
}

std::optional<Record> after_priority(std::string_view text) {
  if (!skip(text, "<") || skip_digits(text) == 0 || !skip(text, ">")) return std::nullopt;
  if (skip(text, "1 ")) return after_syslog_version(text);
  if (const auto record = after_calendar_time(text)) return record;
  return after_iso_time(text);
}

std::optional<Record> docker_record(std::string_view text) {
  if (!skip(text, R"({"log":")") || !text.ends_with('}')) return std::nullopt;
  const std::size_t end = find_closer(text, '"');
  if (end == std::string_view::npos) return std::nullopt;
  const bool is_stderr = text.find(R"("stream":"stderr")", end) != std::string_view::npos;
  return Record{.wrapper = Wrapper::docker, .text = text.substr(0, end), .is_stderr = is_stderr};
}

std::optional<Record> find_wrapper(std::string_view line) {
  if (line.empty()) return std::nullopt;
  switch (line[0]) {
    case '{': return docker_record(line);
    case '<': return after_priority(line);
    case '[': return after_seconds(line);
    default: break;
  }
  if (!is_digit(line[0])) return after_calendar_time(line);
  if (const auto record = after_iso_time(line)) return record;
  return after_seconds(line);
}

std::optional<char16_t> take_unicode_escape(std::string_view& json) {
  if (json.size() < 6 || !json.starts_with("\\u")) return std::nullopt;
  std::uint16_t unit = 0;
  if (std::from_chars(json.data() + 2, json.data() + 6, unit, 16).ptr != json.data() + 6) return std::nullopt;
  json.remove_prefix(6);
  return unit;
}

}  // namespace

Record unwrap(std::string_view line) {
  const bool is_marked = skip(line, kByteOrderMark);
  return find_wrapper(line).value_or(Record{.wrapper = is_marked ? Wrapper::prefix : Wrapper::none, .text = line});
}

void append_unescaped(std::string_view json, std::string& out) {
  constexpr std::string_view kEscapes = "\"\\/bfnrt";
  constexpr std::string_view kMeanings = "\"\\/\b\f\n\r\t";
  Utf16Decoder decoder;
  while (!json.empty()) {
    if (const auto unit = take_unicode_escape(json)) {
      decoder.append(*unit, out);
      continue;
    }
    decoder.flush(out);
    const std::size_t escape = json.size() > 1 && json[0] == '\\' ? kEscapes.find(json[1]) : std::string_view::npos;
    if (escape != std::string_view::npos) {
      out += kMeanings[escape];
      json.remove_prefix(2);
    } else {
      const std::string_view plain = json.substr(0, json.find('\\', 1));
      out += plain;
      json.remove_prefix(plain.size());
    }
  }
  decoder.flush(out);
}

}  // namespace gctail::tail
