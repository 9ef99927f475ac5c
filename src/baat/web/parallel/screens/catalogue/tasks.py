"""Background jobs that import a document, and that make a tagger from sentence pairs."""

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
    """Import an uploaded document, unless it is already imported or was removed."""
    document = project.sources.get(pk=source)
    if not document.ready and not document.removed:
        catalogue.import_source(document, User.objects.get(pk=user) if user else None, tie=tie)


@jobs.task(_("Making a tagger from the pairs in"), shown_on=["home"])
def bootstrap_from_pairs(project: Project, language: int) -> None:
    """Make a first tagger by projecting tags from English or French, whichever has more pairs."""
    target = project.languages.get(pk=language)
    choices = [Selection(project, other, target) for other in catalogue.bootstrap_languages(target)]
    pairs = max(choices, key=Selection.count, default=None)
    if not pairs or not (bitext := pairs.bitext()):
        raise InputError(Message("Add sentence pairs with English or French first."))
    ids = {row[0] for side in ("source", "pivot__segments__source") for row in pairs.rows(side)}
    sources = project.sources.filter(pk__in=ids)
    training.bootstrap_from(project, sources, bitexts=[bitext])
