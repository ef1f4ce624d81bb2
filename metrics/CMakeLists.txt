gctail_library(metrics fold.cc heap_flow.cc histogram.cc sliding_max.cc totals.cc
  summary/axis.cc summary/distribution.cc summary/history.cc summary/summary.cc summary/timeline.cc
  summary/worst_pauses.cc)
target_link_libraries(gctail_metrics PUBLIC gctail_model)
