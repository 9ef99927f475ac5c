"""Lemmatisation, by lookup for known words and by a log-linear ranker for the others.

Start with ``lemmatiser``. For an unknown word, ``candidates`` proposes lemmas from the ``edits``
and ``statistics`` of the gold, ``features`` describes them, and ``ranker`` chooses among them.
"""
