"""Making the most of a speaker's time: the interview, pre-annotation and quality checks."""
