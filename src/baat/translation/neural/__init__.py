"""Neural machine translation: four LSTM models and a Transformer, as one encoder-decoder network.

``translator`` joins the steps: ``subwords`` splits the text, ``examples`` augments the pairs,
``training`` trains the ``network``, and ``search`` and ``mbr`` produce the translation. A subword
is called a piece, as in SentencePiece.
"""

from baat.extras import optional

for _library in "torch", "sentencepiece":
    optional(_library, "neural")

from baat.translation.neural.translator import NeuralTranslator  # noqa: E402

__all__ = ["NeuralTranslator"]
