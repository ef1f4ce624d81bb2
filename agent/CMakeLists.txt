find_package(CLI11 CONFIG REQUIRED)

gctail_library(agent line_parser.cc log.cc settings.cc
               one_shot/commands.cc one_shot/file_order.cc one_shot/file_reader.cc one_shot/log_set.cc one_shot/output.cc)
target_link_libraries(gctail_agent PUBLIC gctail_config gctail_exporters gctail_parsers gctail_tail)

add_executable(gctail command_line.cc main.cc)
target_link_libraries(gctail PRIVATE gctail_agent CLI11::CLI11)
set_target_properties(gctail PROPERTIES RUNTIME_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}")
install(TARGETS gctail)
