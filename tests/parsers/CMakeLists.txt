gctail_test(parsers SOURCES cursor_test.cc form_test.cc mixed_output_test.cc LIBRARIES parser_support)
add_subdirectory(unified)
add_subdirectory(openj9)
add_subdirectory(legacy)
