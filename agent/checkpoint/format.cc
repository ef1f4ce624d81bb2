#include "agent/checkpoint/format.h"

#include <zlib.h>

#include <boost/json/parse.hpp>

#include "agent/checkpoint/archive.h"
#include "base/cursor.h"

namespace gctail::checkpoint {
namespace {

constexpr std::string_view kHeader = R"({"gctail_checkpoint":)";

std::string trailer_for(std::string_view text) {
  const auto sum = crc32_z(0, reinterpret_cast<const Bytef*>(text.data()), text.size());
  return R"({"crc32":)" + std::to_string(sum) + "}\n";
}

template <class Record>
void append_line(std::string& text, std::string_view kind, Record& record) {
  text.append("{\"").append(kind).append("\":");
  Saver(text).save(record);
  text += "}\n";
}

template <class Record>
void load_if(const boost::json::object& line, std::string_view kind, std::vector<Record>& records) {
  if (const boost::json::value* json = line.if_contains(kind)) Loader::load({*json, kind}, records.emplace_back());
}

}  // namespace

Encoder::Encoder() : text_(std::string(kHeader) + std::to_string(kFormatVersion) + "}\n") {}

void Encoder::add(SourceRecord source) { append_line(text_, "source", source); }

void Encoder::add(JvmRecord jvm) { append_line(text_, "jvm", jvm); }

void Encoder::add(DormantLog log) { append_line(text_, "dormant", log); }

std::string Encoder::finish() && {
  text_ += trailer_for(text_);
  return std::move(text_);
}

std::string encode(const FleetRecord& fleet) {
  Encoder encoder;
  for (const SourceRecord& source : fleet.sources) encoder.add(source);
  for (const JvmRecord& jvm : fleet.jvms) encoder.add(jvm);
  for (const DormantLog& log : fleet.dormant) encoder.add(log);
  return std::move(encoder).finish();
}

FleetRecord decode(std::string_view text) {
  if (text.empty()) throw Damaged("it is empty");
  Cursor cursor(text);
  const auto version = cursor.eat(kHeader) ? cursor.integer() : std::nullopt;
  if (!version || !cursor.eat("}\n")) throw Damaged("it does not start like a checkpoint");
  if (*version != kFormatVersion) {
    throw Damaged("it has format version " + std::to_string(*version) + ", and this release reads up to " +
                  std::to_string(kFormatVersion));
  }

  const std::size_t header_size = text.size() - cursor.left();
  const std::size_t trailer_at = text.rfind('\n', text.size() - 2) + 1;
  if (trailer_at < header_size || text.substr(trailer_at) != trailer_for(text.substr(0, trailer_at))) {
    throw Damaged("it is cut short or its checksum is wrong");
  }
  return decode_records(text.substr(header_size, trailer_at - header_size));
}

FleetRecord decode_records(std::string_view lines) {
  FleetRecord fleet;
  Cursor cursor(lines);
  while (const auto line = cursor.until('\n')) {
    boost::json::error_code error;
    const boost::json::value json = boost::json::parse(*line, error);
    if (error || !json.is_object()) throw Damaged("a line is not a JSON object");
    load_if(json.get_object(), "source", fleet.sources);
    load_if(json.get_object(), "jvm", fleet.jvms);
    load_if(json.get_object(), "dormant", fleet.dormant);
  }
  return fleet;
}

}  // namespace gctail::checkpoint
