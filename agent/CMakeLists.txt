set(Boost_USE_STATIC_LIBS ON)
find_package(Boost 1.81 REQUIRED COMPONENTS json)
find_package(CLI11 CONFIG REQUIRED)
find_package(Threads REQUIRED)

gctail_library(agent
  file_input.cc fleet_registry.cc settings.cc standard_input.cc watcher.cc
  daemon/event_loop.cc daemon/fleet_status.cc daemon/http_thread.cc daemon/service.cc daemon/service_manager.cc
  discovery/admission.cc discovery/descriptor_budget.cc discovery/read_files.cc discovery/log_probe.cc
  discovery/jvm_look.cc discovery/log_sample.cc discovery/log_search.cc discovery/process_finder.cc
  discovery/process_log.cc discovery/run_start.cc discovery/naming.cc discovery/pattern_finder.cc
  discovery/pattern_look.cc
  fleet/feeder.cc fleet/fleet.cc fleet/followed_log.cc fleet/jvm.cc fleet/jvm_group.cc fleet/jvm_life.cc
  fleet/jvm_process.cc fleet/process_group.cc fleet/room.cc fleet/writer_watch.cc
  ps/advice.cc ps/ps_command.cc
  one_shot/archive_walk.cc one_shot/commands.cc one_shot/file_order.cc
  one_shot/file_reader.cc one_shot/grouping.cc one_shot/input.cc one_shot/log_set.cc one_shot/output.cc
  one_shot/progress_line.cc one_shot/report_command.cc one_shot/survey.cc one_shot/time_bound.cc one_shot/window.cc)
target_link_libraries(gctail_agent
  PUBLIC gctail_config gctail_exporters gctail_http gctail_parsers gctail_process gctail_tail Boost::json
  PRIVATE Threads::Threads ZLIB::ZLIB libarchive)
add_subdirectory(checkpoint)
add_subdirectory(disk)
add_subdirectory(events)

add_executable(gctail command_line.cc main.cc)
target_link_libraries(gctail PRIVATE gctail_agent CLI11::CLI11)
set_target_properties(gctail PROPERTIES RUNTIME_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}")
install(TARGETS gctail)
