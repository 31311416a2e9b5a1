"""Files, folders and PMIDs to stored papers and entries."""
