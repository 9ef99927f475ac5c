"""Recording each change to people's work, and undoing it."""
