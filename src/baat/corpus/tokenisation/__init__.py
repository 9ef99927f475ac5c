"""Learning a tokeniser that splits raw text in the same way as a gold corpus."""
