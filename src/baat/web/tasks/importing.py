"""Reading uploads in."""

from django.utils.translation import gettext_lazy as _

from baat.web import documents, jobs
from baat.web.models import Document, Project


@jobs.task(_("Reading"))
def read_document(project: Project, document: int) -> None:
    found = project.documents.get(pk=document)
    if not found.removed and not found.ready:
        documents.read_in(found)
    if found.kind == Document.Kind.GOLD:
        jobs.enqueue(project, "retrain")
