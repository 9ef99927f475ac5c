"""Reading uploads in."""

from django.utils.translation import gettext_lazy as _

from baat.web import documents, jobs
from baat.web.models import Document, Project, User


@jobs.task(_("Reading"))
def read_document(
    project: Project, document: int, user: int | None = None, column: str = ""
) -> None:
    found = project.documents.get(pk=document)
    if not found.ready:
        documents.read_in(found, User.objects.get(pk=user) if user else None, column)
    if project.tagger or found.kind == Document.Kind.GOLD:  # Raw text trains a tagger too.
        jobs.enqueue(project, "retrain")
