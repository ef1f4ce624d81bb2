gctail_test(model SOURCES term_test.cc LIBRARIES gctail_model)
