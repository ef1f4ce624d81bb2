add_library(parser_support STATIC fixtures.cc reading.cc)
target_compile_definitions(parser_support PRIVATE GCTAIL_FIXTURES="${PROJECT_SOURCE_DIR}/tests/fixtures")
target_include_directories(parser_support PUBLIC "${PROJECT_SOURCE_DIR}/tests")
target_link_libraries(parser_support PUBLIC gctail_parsers PRIVATE gctail_exporters gctail_tail)
