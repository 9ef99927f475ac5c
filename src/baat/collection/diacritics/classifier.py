"""Choosing each letter's spelling, left to right, by logistic regression on hashed features.

The weight of a letter's choice ``c`` for a feature is ``weights[hash(feature) + c]``. Each style of
text adds weights of its own, which lie ``STYLE_SHIFT`` further on for each style.
"""

from typing import Any, NamedTuple

import numpy as np

from baat.array_types import Array
from baat.collection.diacritics.letters import JOINT, LINE, PAUSE
from baat.jit import kernel, prefetch

MAX_CHOICES = 64
STYLE_SHIFT = 100_003

# Letters to the left and to the right. They reach across spaces.
WINDOWS = np.array(
    [(left, right) for left in range(4) for right in range(4)]
    + [(4, 1), (1, 4), (4, 4), (5, 2), (2, 5), (6, 0), (0, 6)]
)
_N_LEXICAL = 16  # How many of the first features depend on the whole word.
_MAX_FEATURES = 96
_REACH, _BASE = int(WINDOWS.max()), 1_000_003
_POWERS = _BASE ** (WINDOWS.sum(1) + 1)
_MIN_GRADIENT = 0.005  # A smaller gradient is not worth the time of an update.


class Settings(NamedTuple):
    rate: float = 0.07
    dropout: float = 0.1
    word_dropout: float = 0.1
    narrow: float = 0.2


class Context(NamedTuple):
    """The arrays of a text from which features are computed."""

    symbols: Array
    sizes: Array
    """How many choices each letter has."""
    word_ids: Array
    words: Array
    """A row for each word, with two blank ones at each end: hash, start, stop and capitals."""
    rare: Array
    """For each word, whether it is unknown or, in training, occurs only once."""


@kernel
def mix(one: Any, other: Any) -> Any:
    """A hash of two integers."""
    mixed = np.uint64(one) ^ np.uint64(other) * np.uint64(0x9E3779B97F4A7C15)
    mixed *= np.uint64(0xBF58476D1CE4E5B9)
    return np.int64(mixed ^ mixed >> np.uint64(29))


@kernel
def find_words(symbols: Array, capitals: Array) -> tuple[Array, Array]:
    """The ``word_ids`` and ``words`` of a context. A gap has the id of the word after it."""
    word_ids = np.zeros(len(symbols), np.int32)
    words = np.zeros((np.sum(symbols <= LINE) + 3, 4), np.int64)
    word = 1
    for place, symbol in enumerate(symbols):
        if symbol <= LINE:
            words[word, 2] = place
            word += 1
            words[word, 1] = place + 1
        else:
            words[word, 0] = mix(words[word, 0], symbol)
            words[word, 3] = min(words[word, 3] + capitals[place], 2)
        word_ids[place] = word
    return word_ids, words


@kernel
def _update_history(history: Array, symbol: int, size: int, choice: int) -> None:
    """Update the history: hashes of this word so far and the last word, then three choices."""
    if symbol > LINE:
        letter = symbol * MAX_CHOICES + choice
        history[0] = mix(history[0], letter)
        if size > 1:
            history[2], history[3], history[4] = 2 * letter, history[2], history[3]
    elif symbol < PAUSE:
        history[0], history[1], history[2] = 0, history[0], history[2] | 1
    else:
        history[:] = 0


@kernel
def pasts_of(context: Context, choices: Array) -> Array:
    histories, history = np.zeros((len(choices), 5), np.int32), np.zeros(5, np.int32)
    for place, choice in enumerate(choices):
        histories[place] = history
        _update_history(history, context.symbols[place], context.sizes[place], choice)
    return histories


@kernel
def _window_features(symbols: Array, place: int, found: Array) -> None:
    """Write the polynomial hash of each window into ``found``, after the lexical features."""
    # Each is computed from two prefixes of the widest window. Those are kept at the end.
    first = _MAX_FEATURES - 2 * _REACH - 2
    found[first], gram = 0, 0
    for step in range(2 * _REACH + 1):
        symbol = symbols[min(max(place - _REACH + step, 0), len(symbols) - 1)]
        gram = gram * _BASE + symbol * ((symbol > LINE) | (symbol == JOINT))
        found[first + step + 1] = gram
    for window in range(len(WINDOWS)):
        before = found[first + _REACH - WINDOWS[window, 0]]
        whole = found[first + _REACH + WINDOWS[window, 1] + 1]
        found[_N_LEXICAL + window] = mix(whole + (window + 1 - before) * _POWERS[window], 1)


@kernel
def _features(context: Context, place: int, history: Array, found: Array) -> int:
    """Write the hashes of a letter's features into ``found``, and return their number."""
    symbols, sizes, word_ids, words, rare = context
    word, letter, last = word_ids[place], symbols[place], len(symbols) - 1
    start, stop = words[word, 1], words[word, 2]
    opening, closing = symbols[start - 1], symbols[stop]
    before = words[word - 1, 0] if opening < PAUSE else opening
    after = words[word + 1, 0] if closing < PAUSE else closing
    earlier = words[word - 2, 0] if opening < LINE else 0
    later = words[word + 2, 0] if closing < LINE else 0
    case = 2 * words[word, 3] + (opening >= PAUSE) if words[word, 3] else 0
    spelt, spelt_before, chosen = np.int64(history[0]), np.int64(history[1]), np.int64(history[2])
    chosen_two = mix(chosen, history[3])

    own = mix(words[word, 0], place - start)
    lexical = (
        *(0, before, after, mix(before, after), mix(before, earlier), mix(after, later)),
        *(earlier, later, case, min(words[word + 1, 2] - words[word + 1, 1], 5)),
        *(mix(symbols[min(stop + 1, last)], closing), mix(symbols[max(start - 2, 0)], opening)),
        *(spelt, mix(spelt, spelt_before), mix(spelt, chosen), mix(spelt, after)),
    )
    count = 0
    for value in lexical:
        found[count] = mix(own + count, value)
        count += 1

    _window_features(symbols, place, found)
    count += len(WINDOWS)
    # A window of ``left`` and ``right`` letters is at ``_N_LEXICAL + 4 * left + right``.
    left, right = found[_N_LEXICAL + 8], found[_N_LEXICAL + 2]
    near, wide = found[_N_LEXICAL + 5], found[_N_LEXICAL + 10]
    for basis, value in (
        *((near, case), (near, chosen), (wide, chosen), (left, chosen), (right, chosen)),
        *((right, spelt), (right, mix(spelt, spelt_before)), (found[_N_LEXICAL + 1], spelt)),
        *((found[_N_LEXICAL + 7], chosen_two), (right + min(place - start, 3), before)),
        (left + min(stop - place, 3), after),
    ):
        found[count] = mix(basis + count, value)
        count += 1
    shape = 8 * min(place - start, 6) + min(stop - place, 6)
    for value in (
        2 * case + rare[word],
        shape,
        spelt,
        chosen,
        chosen_two,
        mix(chosen_two, history[4]),
    ):
        found[count] = mix(mix(letter, count), value)
        count += 1

    prefix, suffix, ahead = mix(letter, -1), mix(letter, -2), mix(letter, -3)
    for step in range(min(stop - start, 4)):
        prefix, suffix = mix(prefix, symbols[start + step]), mix(suffix, symbols[stop - 1 - step])
        found[count] = mix(prefix, min(place - start, 5))
        found[count + 1] = mix(suffix, min(stop - place, 5))
        count += 2
    # The next letters that may be marked, for vowel harmony.
    enough = count + 2
    for other in range(place + 1, min(stop, place + 12)):
        if sizes[other] > 1 and count < enough:
            found[count] = ahead = mix(ahead, symbols[other])
            count += 1
    # Rare words get separate features, because unseen words resemble them most.
    for window in range(11 if rare[word] else 0):
        found[count] = mix(found[_N_LEXICAL + window], 2)
        count += 1
    return count


@kernel
def _update(cells: Array, rows: Array, gold: int, rate: float, scores: Array) -> None:
    """One step of AdaGrad for a letter. ``scores`` is a buffer with a place for each choice."""
    best, total = np.float32(-np.inf), np.float32(0)
    for choice in range(len(scores)):
        score = np.float32(0)
        for row in rows:
            score += cells[np.uint32(row + choice), 0]  # Unsigned indices are faster.
        scores[choice], best = score, max(best, score)
    for choice in range(len(scores)):
        scores[choice] = np.exp(scores[choice] - best)
        total += scores[choice]
    for choice in range(len(scores)):
        gradient = scores[choice] / total - np.float32(choice == gold)
        if abs(gradient) > _MIN_GRADIENT:
            for row in rows:
                cell = np.uint32(row + choice)
                cells[cell, 1] += gradient * gradient
                cells[cell, 0] -= np.float32(rate) * gradient / np.sqrt(cells[cell, 1])


@kernel
def learn(
    context: Context,
    choices: Array,
    histories: Array,
    styles: Array,
    places: Array,
    cells: Array,
    random: np.random.Generator,
    settings: Settings,
) -> None:
    """One epoch of AdaGrad over ``places``. ``styles`` has each word's style, or 0 for none.

    A row of ``cells`` has a weight and the sum of its squared gradients. Most of the time goes to
    waiting for memory, so a letter's cells are prefetched, and updated one step later.
    """
    found, scores = np.zeros(_MAX_FEATURES, np.int64), np.zeros(MAX_CHOICES, np.float32)
    rows, counts = np.zeros((2, 2 * _MAX_FEATURES), np.uint32), np.zeros(2, np.int64)
    mask, last = len(cells) - MAX_CHOICES - 1, len(places) - 1
    for step in range(len(places) + 1 if len(places) else 0):
        later, word = places[min(step + 4, last)], context.word_ids[places[min(step + 2, last)]]
        prefetch(context.symbols, later)
        prefetch(context.sizes, later)
        prefetch(context.word_ids, later)
        prefetch(choices, later)
        prefetch(histories, later * histories.shape[1])
        prefetch(context.words, (word - 1) * context.words.shape[1])
        prefetch(context.words, (word + 1) * context.words.shape[1])
        prefetch(styles, word)

        # Dropout, for unseen words: hide the word's features, or all but the nearest letters.
        place, turn, draw, count = places[min(step, last)], step % 2, random.random(), 0
        salt = np.int64(draw * 2**53)  # Hashing this is faster than drawing more random numbers.
        if draw < settings.narrow:
            _window_features(context.symbols, place, found)
            for window in range(len(WINDOWS)):
                rows[turn, count] = found[_N_LEXICAL + window] & mask
                count += WINDOWS[window, 0] + WINDOWS[window, 1] <= 1 + salt % 3
        else:
            first = _N_LEXICAL if draw < settings.narrow + settings.word_dropout else 0
            for feature in range(first, _features(context, place, histories[place], found)):
                rows[turn, count] = found[feature] & mask
                count += mix(salt, feature) & 1023 >= settings.dropout * 1024
        shift = STYLE_SHIFT * styles[context.word_ids[place]]
        counts[turn] = 2 * count if shift else count
        for row in range(counts[turn] - count):
            rows[turn, count + row] = (rows[turn, row] + shift) & mask
        for row in range(counts[turn]):
            prefetch(cells, 2 * rows[turn, row])
            prefetch(cells, 2 * (rows[turn, row] + context.sizes[place]) - 1)

        if step:
            place, ready = places[step - 1], rows[1 - turn, : counts[1 - turn]]
            _update(cells, ready, choices[place], settings.rate, scores[: context.sizes[place]])


def in_style(weights: Array, style: int) -> Array:
    """Add one style's weights to the shared weights. This halves the work of decoding."""
    weights, size = weights.astype(np.float32), len(weights) - MAX_CHOICES
    if style:
        weights += np.resize(np.roll(weights[:size], -STYLE_SHIFT * style), len(weights))
    return weights


@kernel
def choose(context: Context, weights: Array, start: Array, cases: Array, costs: Array) -> Array:
    """Greedy decoding. A letter's scores begin at ``start[place] - costs[cases[place]]``."""
    found, scores = np.zeros(_MAX_FEATURES, np.int64), np.zeros(MAX_CHOICES, np.float32)
    choices, history = np.zeros(len(cases), np.int8), np.zeros(5, np.int32)
    mask = len(weights) - MAX_CHOICES - 1
    for place, size in enumerate(context.sizes):
        if size > 1:
            for choice in range(size):
                scores[choice] = start[place, choice] - costs[cases[place], choice]
            for feature in range(_features(context, place, history, found)):
                row = found[feature] & mask
                for choice in range(size):
                    scores[choice] += weights[row + choice]
            choices[place] = scores[:size].argmax()
        _update_history(history, context.symbols[place], size, choices[place])
    return choices
