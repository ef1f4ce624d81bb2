// `gctail report`, in its three forms.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "analysis/summary.h"
#include "exporters/report/blind_spots.h"
#include "exporters/report/findings.h"

namespace gctail::report {

// The first few unrecognised lines that differ in more than their numbers, made safe to show.
class Examples {
 public:
  static constexpr std::size_t kKept = 3;

  struct Line {
    std::string file;
    std::int64_t number = 0;
    std::string text;
  };

  void add(std::string_view file, std::int64_t line_number, std::string_view line);
  const std::vector<Line>& lines() const { return lines_; }

 private:
  std::vector<Line> lines_;
};

struct Report {
  Report(const Summary& of, std::vector<std::string> file_names, const Examples& unrecognised);

  // The first file's name, and how many more there are.
  std::string title() const;
  // The period, and the restarts in it.
  std::string coverage() const;

  const Summary& summary;
  Subject subject;
  std::vector<std::string> files;
  const Examples& examples;
  Figures figures;
  std::vector<Finding> findings;
  std::vector<BlindSpot> blind_spots;
};

// At most 100 columns wide.
std::string to_text(const Report& report, bool colour);
std::string to_json(const Report& report);
// One page that needs no other file.
std::string to_html(const Report& report);

}  // namespace gctail::report
