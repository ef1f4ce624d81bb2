gctail_library(model causes.cc operations.cc pause_types.cc phases.cc phases_ibm.cc phases_legacy.cc phases_unified.cc
               term.cc)
