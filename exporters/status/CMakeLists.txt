target_sources(gctail_exporters PRIVATE query.cc status_page.cc)
