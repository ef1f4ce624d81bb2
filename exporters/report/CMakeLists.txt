target_sources(gctail_exporters PRIVATE
  charts.cc html_report.cc humanize.cc json_report.cc page.cc report.cc tables.cc text_report.cc ticks.cc)
