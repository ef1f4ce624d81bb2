target_sources(gctail_agent PRIVATE migrations.cc)
