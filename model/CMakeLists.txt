gctail_library(model causes.cc operations.cc pause_types.cc phases.cc term.cc)
target_link_libraries(gctail_model PUBLIC gctail_base)
