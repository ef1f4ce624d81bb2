target_sources(gctail_parsers PRIVATE
  brackets.cc cms.cc g1.cc g1_details.cc header.cc heap_summary.cc legacy_parser.cc memory.cc noise.cc records.cc
  run.cc safepoints.cc scanner.cc shenandoah.cc tenuring.cc tokens.cc)
