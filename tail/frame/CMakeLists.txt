target_sources(gctail_tail PRIVATE
  encoding.cc framer.cc inflater.cc whole_file.cc wrappers.cc)
