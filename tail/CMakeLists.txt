find_package(ZLIB REQUIRED)

gctail_library(tail
  encoding.cc
  family.cc
  family_name.cc
  follower.cc
  follower_read.cc
  follower_scan.cc
  framer.cc
  history.cc
  identity.cc
  inflater.cc
  ledger.cc
  log_file.cc
  lookout.cc
  name_pattern.cc
  pattern.cc
  posix.cc
  stem.cc
  stream.cc
  survey.cc
  whole_file.cc
  wrappers.cc
)
target_link_libraries(gctail_tail PRIVATE ZLIB::ZLIB)
