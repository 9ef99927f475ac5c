"""Word analysis: the lemmas, morphemes and glosses that a tagger gives beside its tags.

``analyser`` has the base class of the two parts, and ``parts`` trains, loads and applies them.
"""
