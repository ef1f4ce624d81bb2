find_package(ZLIB REQUIRED)

gctail_library(tail)
target_link_libraries(gctail_tail PUBLIC gctail_base PRIVATE ZLIB::ZLIB)
add_subdirectory(find)
add_subdirectory(follow)
add_subdirectory(frame)
