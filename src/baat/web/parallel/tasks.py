"""What the jobs of the parallel corpus do."""

from django.utils.translation import gettext_lazy as _

from baat.errors import InputError
from baat.messages import Message
from baat.web import jobs
from baat.web.models import Project, User
from baat.web.parallel import catalogue, drafts, proofreading
from baat.web.parallel.exporting import Selection
from baat.web.tasks import training


@jobs.task(_("Reading"))
def read_source(project: Project, source: int, tie: bool, user: int | None = None) -> None:
    found = project.sources.get(pk=source)
    if not found.ready and not found.removed:
        catalogue.read_in(found, User.objects.get(pk=user) if user else None, tie=tie)


@jobs.task(_("Learning the diacritics of"))
def learn_diacritics(project: Project, source: int, language: int, tagged: bool) -> None:
    proofreading.learn_diacritics(
        project.sources.get(pk=source), project.languages.get(pk=language), tagged=tagged
    )


@jobs.task(_("Training the translation model"))
def train_translator(project: Project, language: int, target: int) -> None:
    drafts.train(project, project.languages.get(pk=language), project.languages.get(pk=target))


@jobs.task(_("Making a tagger from the pairs in"))
def bootstrap_from_pairs(project: Project, language: int) -> None:
    target = project.languages.get(pk=language)
    choices = [Selection(project, teacher, target) for teacher in catalogue.teachers(target)]
    pairs = max(choices, key=Selection.count, default=None)
    if not pairs or not (bitext := pairs.bitext()):
        raise InputError(Message("Add sentence pairs with English or French first."))
    ids = {row[0] for side in ("source", "pivot__segments__source") for row in pairs.rows(side)}
    sources = project.sources.filter(pk__in=ids)
    training.start_from(project, sources, bitexts=[bitext])
