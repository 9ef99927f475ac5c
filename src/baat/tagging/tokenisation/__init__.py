"""Learning from gold how a language is cut into words and sentences."""
