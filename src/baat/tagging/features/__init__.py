"""The features of a word in its sentence."""
