"""Code that several screens of the parallel corpus share."""
