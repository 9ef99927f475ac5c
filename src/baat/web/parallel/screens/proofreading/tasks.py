"""The background job that trains a diacritics model for proofreading a document."""

from django.utils.translation import gettext_lazy as _

from baat.web.core.background import jobs
from baat.web.models import Project
from baat.web.parallel.core import proofreading


@jobs.task(_("Learning the diacritics of"), shown_on=["source"])
def learn_diacritics(project: Project, source: int, language: int, tagged: bool) -> None:
    proofreading.learn_diacritics(
        project.sources.get(pk=source), project.languages.get(pk=language), tagged=tagged
    )
