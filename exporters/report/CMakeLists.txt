target_sources(gctail_exporters PRIVATE
  blind_spots.cc charts.cc event_verdicts.cc figures.cc findings.cc html_report.cc json_report.cc page.cc
  rate_verdicts.cc report.cc tables.cc text_report.cc ticks.cc words.cc)
