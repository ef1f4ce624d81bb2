gctail_test(model SOURCES optional_test.cc term_test.cc words_test.cc LIBRARIES gctail_model)
