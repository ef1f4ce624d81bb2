target_sources(gctail_parsers PRIVATE i5os.cc j9_parser.cc sovereign.cc)
