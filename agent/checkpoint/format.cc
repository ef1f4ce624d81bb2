#include "agent/checkpoint/format.h"

#include <fmt/format.h>
#include <zlib.h>

#include <boost/json/parse.hpp>

#include "base/cursor.h"

namespace gctail::checkpoint {
namespace {

constexpr std::string_view kHeader = R"({"gctail_checkpoint":)";

std::string trailer_for(std::string_view text) {
  const auto sum = crc32_z(0, reinterpret_cast<const Bytef*>(text.data()), text.size());
  return fmt::format("{{\"crc32\":{}}}\n", sum);
}

template <class Record>
void append_line(std::string& text, std::string_view kind, Record& record) {
  text += fmt::format("{{\"{}\":", kind);
  Saver(text).save(record);
  text += "}\n";
}

void load_line(const boost::json::object& line, FleetRecord& fleet, Omissions& omissions) {
  Loader load(line, &omissions);
  std::optional<SourceRecord> source;
  std::optional<DormantLog> dormant;
  std::optional<JvmRecord> jvm;
  load("source", source);
  load("dormant", dormant);
  const std::int64_t reset_before = omissions.reset_parsers;
  load("jvm", jvm);
  load.note_unread_members("checkpoint");

  if (source) fleet.sources.push_back(std::move(*source));
  if (dormant) fleet.dormant.push_back(std::move(*dormant));
  if (jvm) {
    // A parser that starts afresh may have held the first half of an event.
    std::int64_t& lost = jvm->totals.lost[LossReason::unparsed];
    lost = saturating_add(lost, omissions.reset_parsers - reset_before);
    fleet.jvms.push_back(std::move(*jvm));
  }
}

}  // namespace

Encoder::Encoder() : text_(fmt::format("{}{}}}\n", kHeader, kFormatVersion)) {}

void Encoder::add(SourceRecord source) { append_line(text_, "source", source); }

void Encoder::add(JvmRecord jvm) { append_line(text_, "jvm", jvm); }

void Encoder::add(DormantLog log) { append_line(text_, "dormant", log); }

std::string Encoder::finish() && {
  text_ += trailer_for(text_);
  return std::move(text_);
}

FleetRecord decode(std::string_view text, Omissions& omissions) {
  if (text.empty()) throw Unusable("it is empty");
  Cursor cursor(text);
  const std::int64_t version = cursor.eat(kHeader) ? cursor.integer().value_or(0) : 0;
  if (version > kFormatVersion) {
    throw FromLaterRelease(
        fmt::format("it has format version {}, and this release reads up to {}", version, kFormatVersion));
  }
  if (version < 1 || !cursor.eat("}\n")) throw Unusable("it does not start like a checkpoint");

  const std::size_t header_size = text.size() - cursor.left();
  const std::size_t trailer_at = text.rfind('\n', text.size() - 2) + 1;
  if (trailer_at < header_size || text.substr(trailer_at) != trailer_for(text.substr(0, trailer_at))) {
    throw Unusable("it is cut short or its checksum is wrong");
  }
  return decode_records(text.substr(header_size, trailer_at - header_size), omissions);
}

FleetRecord decode_records(std::string_view lines, Omissions& omissions) {
  FleetRecord fleet;
  Cursor cursor(lines);
  while (const auto line = cursor.until('\n')) {
    boost::json::error_code error;
    const boost::json::value json = boost::json::parse(*line, error);
    if (error || !json.is_object()) throw Unusable("a line is not a JSON object");
    load_line(json.get_object(), fleet, omissions);
  }
  return fleet;
}

}  // namespace gctail::checkpoint
