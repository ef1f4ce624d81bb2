gctail_test(config
  SOURCES documentation_test.cc loader_test.cc quantities_test.cc text_test.cc validate_test.cc
  LIBRARIES gctail_config)
target_compile_definitions(config_test PRIVATE GCTAIL_SOURCE_DIR="${PROJECT_SOURCE_DIR}")
