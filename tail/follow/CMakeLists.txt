target_sources(gctail_tail PRIVATE
  follower.cc follower_read.cc follower_scan.cc history.cc identity.cc ledger.cc log_file.cc lookout.cc stream.cc
  survey.cc)
