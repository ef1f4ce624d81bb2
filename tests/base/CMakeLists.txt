gctail_test(base SOURCES optional_test.cc path_grammar_test.cc swar_test.cc text_test.cc LIBRARIES gctail_base)
