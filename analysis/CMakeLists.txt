gctail_library(analysis axis.cc distribution.cc history.cc summary.cc timeline.cc worst_pauses.cc)
target_link_libraries(gctail_analysis PUBLIC gctail_metrics)
