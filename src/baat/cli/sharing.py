"""Commands that make something to give to others: dictionary, speller and publish."""
