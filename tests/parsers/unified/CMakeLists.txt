gctail_test(unified
  SOURCES cms_test.cc decorations_test.cc details_test.cc fixtures_test.cc g1_test.cc gc_ids_test.cc pauses_test.cc
          run_test.cc safepoints_test.cc shenandoah_test.cc unified_parser_test.cc zgc_test.cc
  LIBRARIES parser_support)
