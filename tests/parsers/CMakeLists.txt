gctail_test(parsers SOURCES cursor_test.cc LIBRARIES gctail_parsers)
add_subdirectory(unified)
add_subdirectory(openj9)
add_subdirectory(legacy)
