target_sources(gctail_parsers PRIVATE
  cms.cc concurrent.cc decorations.cc epsilon.cc g1.cc header.cc line_prefix.cc noise.cc message_tail.cc parallel.cc
  pauses.cc references.cc rules.cc run.cc safepoints.cc serial.cc shenandoah.cc spaces.cc sub_phases.cc
  tenuring.cc unified_parser.cc zgc.cc zgc_memory.cc)
