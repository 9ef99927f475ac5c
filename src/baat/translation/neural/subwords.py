"""Subword segmentation by byte-pair encoding (BPE; Sennrich, Haddow and Birch 2016).

Both languages share one small vocabulary of pieces. Text is first split into units, which are words
and the punctuation between them. Capitals are replaced with special pieces. *L'eau*, *l'eau* and
*eau* therefore share the pieces of *eau*. That matters because there is too little text to learn
each spelling separately.
"""

import io
import unicodedata
from collections.abc import Iterable, Sequence
from functools import lru_cache
from random import Random

import regex
import sentencepiece

from baat.text.normalisation import APOSTROPHES

PAD, UNKNOWN, END, CAPITAL, CAPITALS, MAIN, OTHER, SYNTHETIC = range(8)
"""The ids of the special pieces.

``CAPITAL`` and ``CAPITALS`` come before a word with one capital, or in all capitals. The last three
are domain tags, of which one starts every translation: the main bitext, another bitext, or
back-translated text.
"""
_CONTROLS = ["<capital>", "<capitals>", "<main>", "<other>", "<synthetic>"]
_BYTES = 256

# Private-use characters that stand for the start of a word, and for a space next to punctuation.
_START = "\ue000"
_SPACE = "\ue001"
_LETTER = r"\p{L}\p{M}\p{N}"
_WORD = regex.compile(rf"[{_LETTER}]")
_UNIT = regex.compile(rf"[{_LETTER}]+|[^{_LETTER}]+")
_START_AFTER_WORD = regex.compile(rf"(?<=[{_LETTER}]){_START}")
_CASE_MARK = regex.compile(rf"([\x01\x02])+{_START}?([{_LETTER}]*)")
_BLANKS = regex.compile(rf"[\s\x00-\x1f{_START}{_SPACE}▁]+")
_STRAIGHT_APOSTROPHES = str.maketrans(dict.fromkeys(APOSTROPHES, "'"))


def split(text: str, *, source: bool = False) -> list[str]:
    """Split a text into units: words, and whatever is between them unless it is a single space."""
    text = _BLANKS.sub(" ", unicodedata.normalize("NFC", text)).strip()
    if source:  # The target keeps its apostrophes, so that translations use the same spelling.
        text = text.translate(_STRAIGHT_APOSTROPHES)
    return [unit for unit in _UNIT.findall(text) if unit != " "]


def is_word(unit: str) -> bool:
    return _WORD.match(unit) is not None


def _split_case(unit: str) -> tuple[tuple[int, ...], str]:
    """Return the piece that marks the unit's capitals, if any, and the text to encode."""
    if not is_word(unit):
        return (), unit.replace(" ", _SPACE)
    lower = unit.lower()
    if lower != unit:
        if lower.capitalize() == unit:
            return (CAPITAL,), _START + lower
        if lower.upper() == unit:
            return (CAPITALS,), _START + lower
    return (), _START + unit


def _apply_case(match: "regex.Match[str]") -> str:
    """Return the word of a match of ``_CASE_MARK``, with the capitals that its mark stands for."""
    mark, word = match[1], match[2]
    return _START + (word.capitalize() if mark == "\x01" else word.upper())


class Subwords:
    """A BPE vocabulary. ``model`` is a serialised SentencePiece model."""

    def __init__(self, model: bytes) -> None:
        self.model = model
        processor = sentencepiece.SentencePieceProcessor(model_proto=model)
        self._processor = processor
        self._cached_encode_unit = lru_cache(200_000)(self._encode_unit)
        piece_ids = {
            processor.id_to_piece(piece): piece
            for piece in range(len(self))
            if piece > SYNTHETIC and not processor.is_byte(piece)
        }
        # The text of each piece. The case marks are control characters until `decode` applies them.
        self._bytes = [b""] * len(self)
        self._bytes[CAPITAL] = b"\x01"
        self._bytes[CAPITALS] = b"\x02"
        for byte in range(ord(" "), _BYTES):
            self._bytes[processor.piece_to_id(f"<0x{byte:02X}>")] = bytes([byte])
        # The two pieces that each piece is merged from.
        self._merges: dict[int, tuple[int, int]] = {}
        for text, piece in piece_ids.items():
            self._bytes[piece] = text.encode()
            splits = [
                (piece_ids[text[:cut]], piece_ids[text[cut:]])
                for cut in range(1, len(text))
                if text[:cut] in piece_ids and text[cut:] in piece_ids
            ]
            if splits:
                self._merges[piece] = min(splits, key=sum)  # Lower ids are more frequent pieces.

    @classmethod
    def learn(cls, sentences: Iterable[Sequence[str]], size: int) -> "Subwords":
        """Learn about ``size`` pieces. A letter that was never seen is encoded as bytes."""
        units = [_split_case(unit)[1][:100] for sentence in sentences for unit in sentence]
        model = io.BytesIO()
        sentencepiece.SentencePieceTrainer.train(
            sentence_iterator=iter(units),
            model_writer=model,
            model_type="bpe",
            vocab_size=max(size, 2 * len(set("".join(units))) + _BYTES + SYNTHETIC + 1),
            hard_vocab_limit=False,
            character_coverage=1.0,
            byte_fallback=True,
            normalization_rule_name="identity",
            add_dummy_prefix=False,
            split_by_unicode_script=False,
            split_by_number=False,
            pad_id=PAD,
            unk_id=UNKNOWN,
            eos_id=END,
            bos_id=-1,
            control_symbols=_CONTROLS,
            num_threads=1,
            minloglevel=2,
        )
        return cls(model.getvalue())

    def __len__(self) -> int:
        return self._processor.get_piece_size()

    def spell(self, unit: str) -> tuple[int, ...]:
        """Return the pieces of one unit."""
        return self._cached_encode_unit(unit)

    def encode(self, units: Iterable[str]) -> list[int]:
        """Return the pieces of a sentence, followed by ``END``."""
        return [*(piece for unit in units for piece in self._cached_encode_unit(unit)), END]

    def drop_merges(self, pieces: Iterable[int], dropout: float, random: Random) -> list[int]:
        """Undo each merge with probability ``dropout``.

        This is similar to BPE-dropout (Provilkov et al. 2020).
        """
        result: list[int] = []
        for piece in pieces:
            if random.random() < dropout and piece in self._merges:
                result += self.drop_merges(self._merges[piece], dropout, random)
            else:
                result.append(piece)
        return result

    def decode(self, pieces: Iterable[int]) -> str:
        """Turn pieces back into text, with its capitals and spaces."""
        text = b"".join(self._bytes[piece] for piece in pieces).decode(errors="ignore")
        text = _CASE_MARK.sub(_apply_case, text)
        text = _START_AFTER_WORD.sub(" ", text).replace(_START, "").replace(_SPACE, " ")
        return " ".join(text.split())

    def _encode_unit(self, unit: str) -> tuple[int, ...]:
        case, text = _split_case(unit)
        return (*case, *self._processor.encode(text))
