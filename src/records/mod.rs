//! Game records in files: SGF, OGN and a PGN-style text.
