"""What the jobs of the parallel corpus do."""
