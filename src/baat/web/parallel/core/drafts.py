"""Machine drafts: training a project's translation models, and translating with them."""

import secrets
from collections import defaultdict
from contextlib import suppress
from itertools import combinations

from django.db.models import QuerySet

from baat import translation
from baat.corpus import Bitext
from baat.errors import InputError
from baat.messages import Message
from baat.web.core.background.caching import BackgroundCache
from baat.web.models import Project
from baat.web.parallel.core.exporting import Selection
from baat.web.parallel.models import Language, TaskItem, TranslationModel

MIN_PAIRS = 100  # Training is refused with fewer sentence pairs.

# Each value is a list of one translator, or an empty list if the file cannot be loaded.
_translator_cache: BackgroundCache[list[translation.Translator]] = BackgroundCache()


def models(language: Language | int, target: Language | int) -> QuerySet[TranslationModel]:
    return TranslationModel.objects.filter(language=language, target=target)


def directions(project: Project) -> list[tuple[Language, Language, TranslationModel | None]]:
    """Return each translation direction that has sentence pairs or a model, with that model."""
    result = []
    for first, second in combinations(project.languages.all(), 2):
        has_pairs = Selection(project, first, second).exists()
        for source, target in (first, second), (second, first):
            model = models(source, target).first()
            if model or has_pairs:
                result.append((source, target, model))
    return result


def train(project: Project, language: Language, target: Language) -> None:
    """Train a model on the project's pairs, and replace the earlier model for this direction.

    The pairs of each domain are one bitext. The file is written before the database row, so a row
    never refers to an incomplete file.
    """
    domains = defaultdict[str, list[list[str]]](lambda: [[], []])
    for domain, *pair in Selection(project, language, target).rows("source__domain"):
        for side, text in zip(domains[domain], pair, strict=True):
            side.append(text)
    codes = language.code, target.code
    bitexts = [Bitext(sources, targets, codes) for sources, targets in domains.values()]
    if (pairs := sum(map(len, bitexts))) < MIN_PAIRS:
        message = Message(
            "It takes at least {fewest:,} sentence pairs, and there are {pairs:,}.",
            fewest=MIN_PAIRS,
            pairs=pairs,
        )
        raise InputError(message)
    name = f"translator-{project.pk}-{secrets.token_hex(8)}.baat"
    model = TranslationModel(
        project=project, language=language, target=target, file=name, pairs=pairs
    )
    translation.train(bitexts, letters=project.marks).save(model.path)
    remove(language, target)
    model.save()


def remove(language: Language, target: Language) -> None:
    for model in models(language, target):
        model.delete()
        with suppress(OSError):  # Windows cannot delete a file that is being read.
            model.path.unlink()


def draft(item: TaskItem, timeout: float) -> str | None:
    """Return a machine translation of the item's original, or "" if there is no draft to offer.

    Return None if the model is still loading after ``timeout`` seconds.
    """
    model = models(item.task.language_id, item.task.target_id).first()
    if not model or item.status == TaskItem.Status.ACCEPTED:
        return ""

    def load() -> list[translation.Translator]:
        try:
            translator = translation.load(model.path)
        except InputError:
            return []  # People can work without drafts until the next training.
        translator.translate(["a"])  # This loads the Numba kernels now, not during a request.
        return [translator]

    key = item.task.project.created, model.language_id, model.target_id
    if (loaded := _translator_cache.get(key, model.file, load, timeout)) is None:
        return None
    return loaded[0].translate([item.original.text])[0] if loaded else ""
