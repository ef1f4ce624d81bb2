#include "agent/one_shot/file_reader.h"

#include <numeric>

#include "agent/line_parser.h"
#include "tail/whole_file.h"

namespace gctail {

std::int64_t ReadResult::line_count() const {
  return std::accumulate(lines.items.begin(), lines.items.end(), std::int64_t{0});
}

ReadResult FileReader::read(const std::string& file) {
  auto opened = tail::WholeFile::open(file, max_line_bytes_);
  if (const auto* message = std::get_if<std::string>(&opened)) return {.error = *message};
  auto& input = std::get<tail::WholeFile>(opened);

  if (!file_.empty()) parser_.cross(Seam::rotation, sink_);
  file_ = file;
  result_ = {};
  for (bool more = true; more;) {
    const std::int64_t before = input.bytes_read();
    more = input.read_some(*this);
    if (hooks_.on_progress && !hooks_.on_progress(input.bytes_read() - before)) break;
  }
  result_.error = input.error();
  return result_;
}

void FileReader::on_line(std::string_view line) { count(parse_line(parser_, line, sink_), line); }

void FileReader::on_dropped_line(std::string_view head) { count(drop_line(parser_, head, sink_), head); }

void FileReader::count(Outcome outcome, std::string_view line) {
  ++result_.lines[outcome];
  if (outcome == Outcome::unrecognised && hooks_.on_unrecognised) {
    hooks_.on_unrecognised(file_, result_.line_count(), line);
  }
}

}  // namespace gctail
