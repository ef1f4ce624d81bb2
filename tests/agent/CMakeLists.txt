find_package(rapidcheck CONFIG REQUIRED)

gctail_test(agent
  SOURCES checkpoint_test.cc discovery_test.cc file_order_test.cc fixture_property_test.cc fleet_model_test.cc
          fleet_test.cc identity_test.cc jvm_look_test.cc life_test.cc released_checkpoint_test.cc restore_test.cc
          room_test.cc safepoint_log_test.cc unsaved_changes_test.cc
  LIBRARIES gctail_agent rapidcheck ZLIB::ZLIB)
target_link_libraries(agent_test PRIVATE parser_support)
set_tests_properties(agent PROPERTIES COST 1)  # It takes longest, so it starts first.

# This is a program of its own, because it replaces fsync().
gctail_test(service SOURCES pulse_test.cc state_folder_test.cc LIBRARIES gctail_agent)
