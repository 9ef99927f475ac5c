"""A manager's actions on a parallel corpus, through the workbench's HTTP interface."""

from django.core.files.base import ContentFile

from baat.web.core.changes import history
from baat.web.parallel.core import catalogue, linking, pivots
from baat.web.parallel.models import Alignment, Bead, Source


class Corpus:
    def __init__(self, manager, run_jobs):
        self.manager, self.project, self.run_jobs = manager, manager.project, run_jobs

    def upload(self, content, query="", name="file.txt", errors=(), **fields):
        form = {"status": "done", "licence": "CC0", "uploads": ContentFile(content.encode(), name)}
        assert self.manager.post(f"catalogue/add/{query}", form | fields).url
        assert self.run_jobs() == list(errors)
        return Source.objects.last()

    def document(self, language, *sentences, **fields):
        fields.setdefault("name", f"{language}.txt")
        return self.upload("\n\n".join(sentences), language=language, **fields)

    def pairs_file(self, language, target, *pairs, **fields):
        content = "".join(f"{first}\t{second}\n" for first, second in pairs)
        fields = {"language": language, "target": target, "tie": "on"} | fields
        return self.upload(content, "?pairs=1", **fields)

    def align(self, source, target, *shapes):
        """With beads of these shapes, such as (2, 1), in place of the aligner's guesses."""
        assert self.manager.post("alignments/", {"source": source.pk, "target": target.pk}).url
        alignment = Alignment.objects.last()
        self.project.jobs.filter(task="align_sources").delete()
        Alignment.objects.filter(pk=alignment.pk).update(ready=True)
        ids = [iter(side.sentences.values_list("pk", flat=True)) for side in (source, target)]
        position = 0
        for shape in shapes:
            first, second = ([next(ids[side]) for _ in range(shape[side])] for side in (0, 1))
            Bead.objects.create(alignment=alignment, position=position, source=first, target=second)
            position += sum(shape)
        return alignment

    def edit(self, alignment, op, index=0, side=1, status=200):
        beads = [{"id": bead.pk, "version": bead.version} for bead in linking.beads_of(alignment)]
        other = dict(enumerate(beads)).get(index + (-1 if op == "up" else 1))
        body = {"op": op, "side": side, "bead": beads[index], "other": other}
        return self.manager.save(f"api/alignments/{alignment.pk}", body, status)

    def confirm_all(self, alignment):
        for index in range(linking.beads_of(alignment).count()):
            self.edit(alignment, "confirm", index)

    def apply(self, edit):
        return history.apply(self.project, self.manager.user, edit, screen="other", kind="")

    def translate(self, original, code, text):
        language = catalogue.language(self.project, code)
        original.refresh_from_db()
        self.apply(lambda recorder: pivots.translate(recorder, original, language, text))

    def correct(self, segment, text):
        segment.refresh_from_db()
        self.apply(lambda recorder: recorder.save(segment, text=text))

    def describe(self, source, expect=200, **fields):
        source.refresh_from_db()
        form = {"version": source.version, "status": "done", "licence": "CC0"} | fields
        return self.send_form(f"catalogue/{source.pk}/describe/", form, expect)

    def send_form(self, path, form, expect=200):
        fields = {name: [str(value)] for name, value in form.items()}
        return self.manager.save(path, {"form": fields}, expect)

    def export(self, source, target, **options):
        query = {"format": "tsv", "status": "done", "licence": "CC0", "domain": "-"} | options
        query |= {"source": source, "target": target}
        response = self.manager.get("export/", query)
        lines = response.getvalue().decode().splitlines() if response.streaming else []
        if lines:
            assert self.manager.get("api/parallel/selected", query).json() == {"pairs": len(lines)}
        return [tuple(line.split("\t")) for line in lines]
