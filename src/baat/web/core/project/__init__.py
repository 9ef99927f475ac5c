"""What a project holds: documents, sentences, batches, lexicon, tagset and taggers."""
