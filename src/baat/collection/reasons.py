"""Why a sentence pair may be faulty. ``--help`` reads this, so this module imports nothing."""

REASONS = {
    "empty": "one side is empty",
    "copied": "both sides are the same",
    "duplicate": "the same as an earlier pair",
    "language": "one side is in the wrong language",
    "length": "one side is much longer than the other",
    "numbers": "the numbers differ",
    "alignment": "the words do not translate each other",
}
