"""Template tags of the parallel corpus."""
