"""Machine drafts: training a project's translation models, and asking them."""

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

FEWEST_PAIRS = 100

_loaded: BackgroundCache[list[translation.Translator]] = BackgroundCache()


def models(language: Language | int, target: Language | int) -> QuerySet[TranslationModel]:
    return TranslationModel.objects.filter(language=language, target=target)


def directions(project: Project) -> list[tuple[Language, Language, TranslationModel | None]]:
    """Both ways between any two languages that have pairs, and any other that has a model."""
    found = []
    for first, second in combinations(project.languages.all(), 2):
        paired = Selection(project, first, second).exists()
        for sides in (first, second), (second, first):
            if (model := models(*sides).first()) or paired:
                found.append((*sides, model))
    return found


def train(project: Project, language: Language, target: Language) -> None:
    """Each domain of the catalogue is a kind of text. The file is whole before a row names it."""
    domains = defaultdict[str, list[list[str]]](lambda: [[], []])
    for domain, *pair in Selection(project, language, target).rows("source__domain"):
        for side, text in zip(domains[domain], pair, strict=True):
            side.append(text)
    bitexts = [Bitext(it[0], it[1], (language.code, target.code)) for it in domains.values()]
    if (pairs := sum(map(len, bitexts))) < FEWEST_PAIRS:
        message = Message(
            "It takes at least {fewest:,} sentence pairs, and there are {pairs:,}.",
            fewest=FEWEST_PAIRS,
            pairs=pairs,
        )
        raise InputError(message)
    name = f"translator-{project.pk}-{secrets.token_hex(8)}.baat"
    made = TranslationModel(
        project=project, language=language, target=target, file=name, pairs=pairs
    )
    translation.train(bitexts, letters=project.marks).save(made.path)
    remove(language, target)
    made.save()


def remove(language: Language, target: Language) -> None:
    for model in models(language, target):
        model.delete()
        with suppress(OSError):  # On Windows, it may just be being loaded.
            model.path.unlink()


def draft(item: TaskItem, patience: float) -> str | None:
    """Empty if there is no model to ask, and None while it is being loaded."""
    model = models(item.task.language_id, item.task.target_id).first()
    if not model or item.status == TaskItem.Status.ACCEPTED:
        return ""

    def load() -> list[translation.Translator]:
        try:
            translator = translation.load(model.path)
        except InputError:
            return []  # People can work without drafts until the next training.
        translator.translate(["a"])  # Loads the kernels now, not during a request.
        return [translator]

    key = item.task.project.created, model.language_id, model.target_id
    if (loaded := _loaded.get(key, model.file, load, patience)) is None:
        return None
    return loaded[0].translate([item.original.text])[0] if loaded else ""
