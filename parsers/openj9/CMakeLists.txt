target_sources(gctail_parsers PRIVATE
  collection.cc concurrent_work.cc cycles.cc elements.cc header.cc metronome.cc openj9_parser.cc stop.cc)
