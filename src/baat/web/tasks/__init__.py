"""What jobs do. Every module here is imported at the start, which registers its tasks."""
