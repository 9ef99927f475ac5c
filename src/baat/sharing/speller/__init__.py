"""A spelling checker from a text, for Hunspell, LibreOffice and Keyman.

``words`` counts the words, ``outliers`` finds typos and foreign words among them, and ``rules``
learns affix rules. ``building`` joins these steps into a ``saving.Speller``.
"""
