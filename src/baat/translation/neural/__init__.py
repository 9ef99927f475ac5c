"""Neural translation: four LSTMs and a Transformer, from one encoder-decoder design."""

from baat.extras import optional

for _library in "torch", "sentencepiece":
    optional(_library, "neural")

from baat.translation.neural.translator import NeuralTranslator  # noqa: E402

__all__ = ["NeuralTranslator"]
