"""Text as pieces from one small vocabulary, and back.

Capitals, spaces and punctuation are taken off a word first, so that *L'eau*, *l'eau* and *eau*
share their pieces: with little text, no spelling can be spared to learn each separately.
"""

import io
import unicodedata
from collections.abc import Iterable, Sequence
from functools import lru_cache
from random import Random

import regex
import sentencepiece

from baat.text.normalise import APOSTROPHES

PAD, UNKNOWN, END, CAPITAL, CAPITALS, MAIN, OTHER, SYNTHETIC = range(8)
"""The last three start a translation, and say what kind of text it is to be like."""
_CONTROLS = ["<capital>", "<capitals>", "<main>", "<other>", "<synthetic>"]
_BYTES = 256

_START, _SPACE = "\ue000", "\ue001"  # Of a word; in the gap between two.
_LETTER = r"\p{L}\p{M}\p{N}"
_WORD = regex.compile(rf"[{_LETTER}]")
_UNIT = regex.compile(rf"[{_LETTER}]+|[^{_LETTER}]+")
_JOINED = regex.compile(rf"(?<=[{_LETTER}]){_START}")
_CASED = regex.compile(rf"([\x01\x02])+{_START}?([{_LETTER}]*)")
_UNSEEN = regex.compile(rf"[\s\x00-\x1f{_START}{_SPACE}▁]+")
_STRAIGHT = str.maketrans(dict.fromkeys(APOSTROPHES, "'"))


def split(text: str, *, source: bool = False) -> list[str]:
    """Words, and the gaps between them that are more than a space."""
    text = _UNSEEN.sub(" ", unicodedata.normalize("NFC", text)).strip()
    if source:  # The target's are the writer's spelling, which translations should have.
        text = text.translate(_STRAIGHT)
    return [unit for unit in _UNIT.findall(text) if unit != " "]


def is_word(unit: str) -> bool:
    return _WORD.match(unit) is not None


def _marked(unit: str) -> tuple[tuple[int, ...], str]:
    """The piece that stands for its capitals, if any, and what is left to spell."""
    if not is_word(unit):
        return (), unit.replace(" ", _SPACE)
    if (lower := unit.lower()) != unit:
        if lower.capitalize() == unit:
            return (CAPITAL,), _START + lower
        if lower.upper() == unit:
            return (CAPITALS,), _START + lower
    return (), _START + unit


class Subwords:
    def __init__(self, model: bytes) -> None:
        self.model = model
        self._processor = processor = sentencepiece.SentencePieceProcessor(model_proto=model)
        self._spell = lru_cache(200_000)(self._pieces)
        texts = {
            processor.id_to_piece(piece): piece
            for piece in range(len(self))
            if piece > SYNTHETIC and not processor.is_byte(piece)
        }
        self._bytes = [b"", b"", b"", b"\x01", b"\x02"] + [b""] * (len(self) - 5)
        for byte in range(ord(" "), _BYTES):
            self._bytes[processor.piece_to_id(f"<0x{byte:02X}>")] = bytes([byte])
        self._halves: dict[int, tuple[int, int]] = {}
        for text, piece in texts.items():
            self._bytes[piece] = text.encode()
            cuts = [(text[:cut], text[cut:]) for cut in range(1, len(text))]
            if known := [(texts[a], texts[b]) for a, b in cuts if a in texts and b in texts]:
                self._halves[piece] = min(known, key=sum)  # Earlier pieces are more frequent.

    @classmethod
    def learn(cls, sentences: Iterable[Sequence[str]], size: int) -> "Subwords":
        """By byte-pair encoding. A letter that was never seen is spelled in bytes."""
        units = [_marked(unit)[1][:100] for sentence in sentences for unit in sentence]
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
        return self._spell(unit)

    def encode(self, units: Iterable[str]) -> list[int]:
        return [*(piece for unit in units for piece in self._spell(unit)), END]

    def loosen(self, pieces: Iterable[int], dropout: float, random: Random) -> list[int]:
        """Subword dropout: each merge is undone with that probability."""
        loose: list[int] = []
        for piece in pieces:
            if random.random() < dropout and piece in self._halves:
                loose += self.loosen(self._halves[piece], dropout, random)
            else:
                loose.append(piece)
        return loose

    def decode(self, pieces: Iterable[int]) -> str:
        text = b"".join(self._bytes[piece] for piece in pieces).decode(errors="ignore")
        text = _CASED.sub(
            lambda it: _START + (it[2].capitalize() if it[1] == "\x01" else it[2].upper()), text
        )
        return " ".join(_JOINED.sub(" ", text).replace(_START, "").replace(_SPACE, " ").split())

    def _pieces(self, unit: str) -> tuple[int, ...]:
        case, text = _marked(unit)
        return (*case, *self._processor.encode(text))
