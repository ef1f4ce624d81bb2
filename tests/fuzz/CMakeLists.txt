add_custom_target(fuzzers)

function(gctail_fuzzer name source)
  add_executable(${name}_fuzz ${source})
  target_include_directories(${name}_fuzz PRIVATE "${PROJECT_SOURCE_DIR}/tests")
  target_link_libraries(${name}_fuzz PRIVATE ${ARGN})
  target_link_options(${name}_fuzz PRIVATE -fsanitize=fuzzer)
  add_dependencies(fuzzers ${name}_fuzz)
endfunction()

function(gctail_parser_fuzzer name parser)
  gctail_fuzzer(${name} parser_fuzz.cc gctail_exporters gctail_parsers)
  target_compile_definitions(${name}_fuzz PRIVATE FUZZED_PARSER=${parser})
endfunction()

gctail_fuzzer(checkpoint checkpoint_fuzz.cc gctail_agent)
gctail_fuzzer(framing framing_fuzz.cc gctail_tail)
gctail_parser_fuzzer(detection LogParser)
gctail_parser_fuzzer(unified unified::UnifiedParser)
