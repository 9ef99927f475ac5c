"""Writing a dictionary for Word, in two columns and with a reverse index."""

from collections.abc import Iterator, Sequence
from typing import IO

from baat.formats.bitexts.control_characters import xml_text
from baat.formats.bitexts.office import RIGHT_TO_LEFT, write_document
from baat.formats.lexicons.guesses import LEMMA, TAG
from baat.sharing.dictionary.alphabet import Alphabet
from baat.sharing.dictionary.entries import Article, by_initial, reverse_index
from baat.sharing.dictionary.wording import guess_mark, language_name, tag_name, wording

# Lengths are in twentieths of a point, and the sizes of letters in half points.
_PAGE = (
    '<w:pgSz w:w="11906" w:h="16838"/><w:pgMar w:top="1000" w:right="1000" w:bottom="1000" '
    'w:left="1000" w:header="500" w:footer="500" w:gutter="0"/>'
)
_HANGING = '<w:spacing w:after="50"/><w:ind w:left="200" w:hanging="200"/>'
_FONT = '<w:rFonts w:ascii="Times New Roman" w:hAnsi="Times New Roman"/>'
_BOLD = "<w:b/><w:bCs/>"
_ITALIC = "<w:i/><w:iCs/>"


def write_docx(
    stream: IO[bytes],
    articles: Sequence[Article],
    languages: Sequence[str],
    alphabet: Alphabet,
    title: str,
) -> None:
    write_document(stream, _body(articles, languages, alphabet, title))


def _body(
    articles: Sequence[Article], languages: Sequence[str], alphabet: Alphabet, title: str
) -> Iterator[str]:
    words = wording(languages[0])
    yield _heading(title, level=0)
    has_guesses = any(article.entry.guesses() for article in articles)
    yield _section_end(1, "nextPage", _run(words["about"] if has_guesses else "", grey=True))
    for letter, numbers in by_initial([article.entry.word for article in articles], alphabet):
        yield _heading(_both_cases(letter), level=1)
        yield from (_article(articles[number], languages) for number in numbers)
    columns = 2
    for language in languages:
        if not (index := reverse_index(articles, language)):
            continue
        yield _section_end(columns, "continuous")
        yield _heading(f"{words['index']} – {language_name(language, languages[0])}", level=0)
        yield _section_end(1, "nextPage")
        columns = 3
        for letter, numbers in by_initial([gloss for gloss, _ in index], Alphabet()):
            yield _heading(_both_cases(letter), level=1)
            for gloss, found in (index[number] for number in numbers):
                entries = (articles[number].entry for number in found)
                heads = [entry.word + guess_mark(language in entry.confirmed) for entry in entries]
                yield _paragraph(_run(f"{gloss}  ", _BOLD) + _run(", ".join(dict.fromkeys(heads))))
    yield _section(columns, "continuous")


def _article(article: Article, languages: Sequence[str]) -> str:
    entry = article.entry
    runs = [_run(entry.word, _BOLD, size=21), _run(guess_mark(not article.is_guess) + "  ")]
    if entry.tag:
        name = tag_name(entry.tag, languages[0]) + guess_mark(TAG in entry.confirmed)
        runs.append(_run(f"{name} ", _ITALIC, grey=True))
    if article.forms:
        forms = (form.word + guess_mark(LEMMA in form.confirmed) for form in article.forms)
        runs.append(_run(f"({', '.join(forms)}) "))
    for language in languages:
        if gloss := entry.gloss(language):
            mark = guess_mark(language in entry.confirmed, entry.confidence(language))
            if len(languages) > 1:
                runs.append(_run(f"{language.upper()}\u00a0", size=13, grey=True))
            runs += [_run(gloss), _run(f"{mark or '.'} ", grey=bool(mark))]
    if entry.count:
        runs.append(_run(f"[{entry.count}] ", size=15, grey=True))
    for text, translations, reference in entry.examples[:1]:
        runs.append(_run(f"{text} ", _ITALIC, size=17))
        translation = next(iter(translations.values()), "")
        source = f" ({reference})" if reference else ""
        runs.append(_run(translation + source, size=17, grey=True))
    return _paragraph("".join(runs), is_right_to_left=bool(RIGHT_TO_LEFT.match(entry.word)))


def _both_cases(letter: str) -> str:
    return " ".join(dict.fromkeys([letter.capitalize(), letter]))


def _heading(text: str, level: int) -> str:
    layout = '<w:keepNext/><w:spacing w:before="200" w:after="100"/><w:jc w:val="center"/>'
    run = _run(text, _BOLD, size=30 if level else 40)
    return f'<w:p><w:pPr>{layout}<w:outlineLvl w:val="{level}"/></w:pPr>{run}</w:p>'


def _paragraph(runs: str, *, is_right_to_left: bool = False) -> str:
    direction = "<w:bidi/>" if is_right_to_left else ""
    return f"<w:p><w:pPr><w:keepLines/>{direction}{_HANGING}</w:pPr>{runs}</w:p>"


def _section(columns: int, start: str) -> str:
    layout = f'<w:type w:val="{start}"/>{_PAGE}<w:cols w:num="{columns}" w:space="400"/>'
    return f"<w:sectPr>{layout}</w:sectPr>"


def _section_end(columns: int, start: str, runs: str = "") -> str:
    """A paragraph that gives its layout to all the text since the last such paragraph."""
    return f'<w:p><w:pPr><w:jc w:val="center"/>{_section(columns, start)}</w:pPr>{runs}</w:p>'


def _run(text: str, style: str = "", *, size: int = 19, grey: bool = False) -> str:
    colour = '<w:color w:val="555555"/>' if grey else ""
    direction = "<w:rtl/>" if RIGHT_TO_LEFT.match(text) else ""
    sizes = f'<w:sz w:val="{size}"/><w:szCs w:val="{size}"/>'
    return (
        f"<w:r><w:rPr>{_FONT}{style}<w:noProof/>{colour}{sizes}{direction}</w:rPr>"
        f'<w:t xml:space="preserve">{xml_text(text)}</w:t></w:r>'
    )
