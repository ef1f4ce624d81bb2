target_sources(gctail_tail PRIVATE
  default_jvm_name.cc family.cc family_name.cc name_pattern.cc pattern.cc)
