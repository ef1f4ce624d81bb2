gctail_test(collectors
  SOURCES both_formats_test.cc cms_test.cc g1_test.cc serial_test.cc shenandoah_test.cc zgc_test.cc
  LIBRARIES parser_support gctail_metrics)
