gctail_test(report SOURCES examples_test.cc humanize_test.cc report_test.cc ticks_test.cc
            ../status/status_page_test.cc
            LIBRARIES gctail_exporters)
