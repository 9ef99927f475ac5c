"""Word alignment. Start with ``aligner``, which describes the method."""
