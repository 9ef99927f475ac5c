"""Tagsets. The TOML files in this folder are the built-in ones."""
