"""The names of the translation methods. ``--help`` reads them, so this module imports nothing."""

PHRASE = "phrase"
LSTMS = ("lstm", "bilstm", "lstm-attention", "bilstm-attention")
NEURAL = (*LSTMS, "transformer")
METHODS = (PHRASE, *NEURAL)
