"""The background job that trains a translation model for machine drafts."""

from django.utils.translation import gettext_lazy as _

from baat.web.core.background import jobs
from baat.web.models import Project
from baat.web.parallel.core import drafts


@jobs.task(_("Training the translation model"), shown_on=["tasks"])
def train_translator(project: Project, language: int, target: int) -> None:
    drafts.train(project, project.languages.get(pk=language), project.languages.get(pk=target))
