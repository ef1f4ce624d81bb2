gctail_library(parsers calendar.cc log_parser.cc)
target_link_libraries(gctail_parsers PUBLIC gctail_model)
add_subdirectory(openj9)
add_subdirectory(unified)
