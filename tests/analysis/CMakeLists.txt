gctail_test(analysis SOURCES distribution_test.cc timeline_test.cc worst_pauses_test.cc LIBRARIES gctail_analysis)
