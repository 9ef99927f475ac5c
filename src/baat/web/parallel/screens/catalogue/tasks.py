"""The jobs that read a document in, and that make a tagger from its sentence pairs."""

from django.utils.translation import gettext_lazy as _

from baat.errors import InputError
from baat.messages import Message
from baat.web.core.background import jobs
from baat.web.core.project import training
from baat.web.models import Project, User
from baat.web.parallel.core import catalogue
from baat.web.parallel.core.exporting import Selection


@jobs.task(_("Reading"), shown_on=["catalogue", "source"])
def read_source(project: Project, source: int, tie: bool, user: int | None = None) -> None:
    found = project.sources.get(pk=source)
    if not found.ready and not found.removed:
        catalogue.read_in(found, User.objects.get(pk=user) if user else None, tie=tie)


@jobs.task(_("Making a tagger from the pairs in"), shown_on=["home"])
def bootstrap_from_pairs(project: Project, language: int) -> None:
    target = project.languages.get(pk=language)
    choices = [Selection(project, teacher, target) for teacher in catalogue.teachers(target)]
    pairs = max(choices, key=Selection.count, default=None)
    if not pairs or not (bitext := pairs.bitext()):
        raise InputError(Message("Add sentence pairs with English or French first."))
    ids = {row[0] for side in ("source", "pivot__segments__source") for row in pairs.rows(side)}
    sources = project.sources.filter(pk__in=ids)
    training.start_from(project, sources, bitexts=[bitext])
