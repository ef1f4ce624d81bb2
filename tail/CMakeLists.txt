find_package(ZLIB REQUIRED)

gctail_library(tail
  encoding.cc
  framer.cc
  inflater.cc
  posix.cc
  whole_file.cc
  wrappers.cc
)
target_link_libraries(gctail_tail PRIVATE ZLIB::ZLIB)
