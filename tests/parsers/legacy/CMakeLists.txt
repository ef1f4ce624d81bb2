gctail_test(legacy
  SOURCES cms_test.cc fixtures_test.cc g1_test.cc generational_test.cc legacy_parser_test.cc records_test.cc run_test.cc
          safepoints_test.cc shenandoah_test.cc tokens_test.cc
  LIBRARIES parser_support)
