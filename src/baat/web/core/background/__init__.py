"""Work that no request waits for: jobs, and caches that are filled in a thread."""
