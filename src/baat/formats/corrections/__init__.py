"""Correction sheets: tables in which a person gives new tags to the words of a corpus.

``sheets`` reads them, ``matching`` finds the words that their rows name, ``applying`` changes the
tags, and ``copying`` writes the file again with no other change.
"""
