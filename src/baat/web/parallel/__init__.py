"""The parallel corpus: a catalogue of documents, sentences tied to pivots, and translating."""
