"""The project that ``baat demo --serve`` opens."""

from django.core.files.base import ContentFile
from django.urls import reverse

from baat.corpus import Corpus, Tagset
from baat.formats import render
from baat.web.core.background import jobs
from baat.web.core.project import documents
from baat.web.models import Document, Project


def prepare(name: str, bible: Corpus) -> str:
    """Create the project from ``bible`` unless it exists, and return the path of its home page."""
    project = Project.objects.filter(name=name, deleted=None).first()
    if not project:
        project = Project(name=name)
        project.tagset = Tagset.built_in("upos")
        project.save()
        file = ContentFile("".join(render(bible, "tsv")).encode(), f"{name}.tsv")
        documents.add(project, Document.Kind.BIBLE, [file])
        jobs.enqueue(project, "bootstrap")
    return reverse("home", args=[project.pk])
