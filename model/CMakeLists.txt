gctail_library(model causes.cc operations.cc pause_types.cc phases.cc phases_ibm.cc phases_legacy.cc phases_unified.cc
               term.cc)
target_link_libraries(gctail_model PUBLIC gctail_base)
