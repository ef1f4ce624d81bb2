# yaml-cpp is linked statically, because the shared library would cost resident memory for one read at start-up.
find_path(YAML_CPP_HEADERS yaml-cpp/parser.h REQUIRED)
find_library(YAML_CPP_ARCHIVE NAMES libyaml-cpp.a yaml-cpp REQUIRED)

gctail_library(config
  listen_address.cc loader.cc quantities.cc rules.cc setting.cc text.cc text_file.cc validate.cc yaml_tree.cc)
target_include_directories(gctail_config SYSTEM PRIVATE "${YAML_CPP_HEADERS}")
target_link_libraries(gctail_config PUBLIC gctail_base PRIVATE "${YAML_CPP_ARCHIVE}")
