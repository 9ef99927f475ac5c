"""The default tagger: a linear-chain conditional random field."""
