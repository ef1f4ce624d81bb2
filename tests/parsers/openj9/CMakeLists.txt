# One program for these formats, which share their scanner and much of their logic.
gctail_test(openj9
  SOURCES collections_test.cc stream_test.cc ../tag_test.cc ../ibm/j9_parser_test.cc ../ibm/text_parser_test.cc
          ../jrockit/jrockit_parser_test.cc
  LIBRARIES parser_support)
