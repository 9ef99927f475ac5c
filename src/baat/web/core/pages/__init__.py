"""Answering a request: access, forms, languages, the menu, errors and uploads."""
