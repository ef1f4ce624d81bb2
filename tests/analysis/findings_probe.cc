// Prints the id and severity of each finding for a JVM that paused once, for the milliseconds that the argument gives.
#include <iostream>
#include <string>

#include "analysis/summarizer.h"

int main(int argc, char** argv) {
  using namespace gctail;
  if (argc != 2) return 2;
  Summarizer summarizer;
  summarizer.on(Pause{.at = {.uptime = kMinute}, .duration = std::stoll(argv[1]) * kMillisecond});
  const Diagnosis diagnosis = summarizer.finish().diagnosis;
  for (const Finding& finding : diagnosis.findings) {
    std::cout << finding.type->id << ' ' << name_of(finding.severity) << '\n';
  }
}
