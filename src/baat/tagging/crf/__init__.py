"""The default tagger: a linear-chain conditional random field (CRF).

``tagger`` combines three parts: the CRF itself (``linear_chain``), a second stage for large tagsets
(``fine_tags``), and features from another tagger's predictions (``stacking``).
"""
