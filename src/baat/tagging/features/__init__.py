"""The features of a word in its sentence.

``templates`` lists the features that a tagger uses. They combine properties of a word's
``spelling`` with ``type_statistics`` from the training data, and with the tags of its
``relatives`` there. ``extractor`` computes them for a corpus.
"""
