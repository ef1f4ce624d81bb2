target_sources(gctail_tail PRIVATE
  family.cc family_name.cc name_pattern.cc pattern.cc stem.cc)
