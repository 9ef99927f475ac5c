"""Comparing tagging methods on the same gold."""
