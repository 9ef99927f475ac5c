"""Downloading a project's gold as a data set."""

from django import forms
from django.db.models import QuerySet
from django.http import HttpResponseBase
from django.utils.translation import gettext_lazy as _
from django.views.decorators.http import require_GET

from baat.collection.licences import COMMON
from baat.corpus import Corpus
from baat.sharing.publishing import Credit, Dataset, Part
from baat.web.core.pages import datasets
from baat.web.core.pages.access import Request, requires
from baat.web.core.project import corpora
from baat.web.models import Document, Project, Role, Sentence


def _gold(project: Project) -> QuerySet[Sentence]:
    return project.sentences.filter(corpora.is_gold(project))


class _DocumentsField(forms.ModelMultipleChoiceField):  # type: ignore[type-arg]
    def label_from_instance(self, obj: Document) -> str:
        return obj.name


class GoldForm(datasets.DatasetForm):
    """A project does not know the licences of its texts, so none of them is ticked at first."""

    language = forms.CharField(
        label=_("Language"),
        max_length=100,
        required=False,
        widget=forms.TextInput({"placeholder": _("Such as wo or Wolof")}),
    )
    documents = _DocumentsField(
        None, label=_("Texts that you have the right to share"), widget=forms.CheckboxSelectMultiple
    )
    licence = forms.ChoiceField(
        label=_("Licence"), choices=[("", ""), *zip(COMMON, COMMON, strict=True)]
    )
    field_order = ("name", "language", "licence", "credits", "documents", "reviewed")

    def __init__(self, request: Request) -> None:
        super().__init__(request)
        self.project = request.project
        with_gold = self.project.documents.filter(pk__in=_gold(self.project).values("document"))
        self.fields["documents"].queryset = with_gold.order_by("pk")  # type: ignore[attr-defined]

    def gold_dataset(self) -> Dataset:
        project = self.project
        documents = self.cleaned_data["documents"]
        has_sample = project.sentences.filter(held_out=True).exists()
        parts = []
        for document in documents:
            batches = corpora.export(
                project, _gold(project).filter(document=document), guesses=False
            )
            corpus = Corpus.concatenate(list(batches))
            parts.append(Part(corpus, [Credit(document.name)], has_sample=has_sample))
        # Only an imported file can have tags that no person gave in the workbench.
        has_imports = any(row.conllu or row.kind == Document.Kind.GOLD for row in documents)
        return self.dataset(
            parts,
            language=self.cleaned_data["language"],
            # The card explains the column of universal tags without a tagset.
            tagset=project.tagset if project.tagset.layer == "xpos" else None,
            reviewed=self.cleaned_data["reviewed"] or not has_imports,
        )


@requires(Role.VIEWER)
@require_GET
def dataset(request: Request) -> HttpResponseBase:
    form = GoldForm(request)
    return datasets.page(request, form, form.gold_dataset)
