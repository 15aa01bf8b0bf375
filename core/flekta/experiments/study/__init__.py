"""Running a grid of set-ups on a corpus."""
