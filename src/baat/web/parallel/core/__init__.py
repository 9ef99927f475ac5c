"""What several screens of the parallel corpus share."""
