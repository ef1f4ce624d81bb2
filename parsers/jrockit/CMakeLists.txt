target_sources(gctail_parsers PRIVATE jrockit_parser.cc listed_stops.cc prefix.cc summary.cc)
