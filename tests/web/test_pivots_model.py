"""Random edits of three alignments, compared with a model that keeps no derived state."""

from itertools import combinations

from django.core.management import call_command
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st
from parallel_corpus import Corpus

from baat.web.core.background import jobs
from baat.web.models import Change, Project, Role
from baat.web.parallel.core import linking, pivots
from baat.web.parallel.core.exporting import Selection
from baat.web.parallel.models import Alignment, Segment, Source

TEXTS = {
    "en": ["En a.", "En b.", "En c.", "En d."],
    "fr": ["Fr a.", "Fr b.", "Fr c."],
    "wo": ["Wo a.", "Wo b.", "Wo c."],
}
SHAPES = {
    ("en", "fr"): [(2, 1), (1, 1), (1, 1)],
    ("fr", "wo"): [(1, 1), (1, 1), (1, 1)],
    ("en", "wo"): [(2, 1), (2, 2)],
}
BEAD_EDITS = ["confirm"] * 5 + ["reopen", "split", "merge", "up", "down"]
OTHERS = ["undo", "undo", "redo", "remove alignment", "remove document", "translate", "correct"]
STEPS = st.lists(
    st.tuples(st.sampled_from(BEAD_EDITS + OTHERS), st.integers(0, 2), st.integers(0, 11)),
    min_size=12,
    max_size=25,
)


def expected():
    """The pivots, as sets of units, from the rows that people edit. A unit is a tuple of ids."""
    rows = Segment.objects.filter(joined=False, removed=False, source__removed=False).in_bulk()
    links = [{(pk,), (row.original_id or pk,)} for pk, row in rows.items()]
    for alignment in Alignment.objects.filter(removed=False):
        for bead in alignment.beads.filter(removed=False, confirmed=True):
            if bead.source and bead.target and {*bead.source, *bead.target} <= rows.keys():
                links.append({tuple(bead.source), tuple(bead.target)})
    groups = []
    for link in links:
        touching = [group for group in groups if group & link]
        groups = [group for group in groups if not group & link] + [link.union(*touching)]
    return rows, groups


def check(project):
    rows, groups = expected()

    def text(unit):
        return " ".join(rows[pk].text for pk in unit)

    def in_language(group, language):
        return [unit for unit in group if rows[unit[0]].language_id == language.pk]

    for source, target in combinations(project.languages.all(), 2):
        pairs = [
            (first, second)
            for group in groups
            for first in in_language(group, source)
            for second in in_language(group, target)
        ]
        exported = [row[1:] for row in Selection(project, source, target).rows()]
        assert sorted(exported) == sorted((text(first), text(second)) for first, second in pairs)
        places = {}
        for unit, _ in pairs:
            row = rows[rows[unit[0]].original_id or unit[0]]
            places[text(unit)] = row.source_id, row.position
        order = [places[first] for first, _ in exported]
        assert order == sorted(order)

    joined = {unit for group in groups for unit in group if len(unit) > 1}
    stored = Segment.objects.filter(joined=True).values_list("text", flat=True)
    assert sorted(stored) == sorted(map(text, joined))

    wolof = project.languages.get(code="wo")
    covered = {pk for group in groups if in_language(group, wolof) for unit in group for pk in unit}
    missing = [
        text(unit)
        for group in groups
        if not in_language(group, wolof) and not any((pk,) in group for pk in covered)
        for unit in group
    ]
    found = (
        pivots.live_segments()
        .filter(pivots.without_translation(wolof))
        .values_list("text", flat=True)
    )
    assert sorted(found) == sorted(missing)


def act(corpus, alignment, action, number, step):
    """Refusals are fine: they must only leave the corpus in step with its links."""
    manager, document = corpus.manager, (alignment.source, alignment.target)[number % 2]
    if action in ("undo", "redo"):
        state = Change.State.DONE if action == "undo" else Change.State.UNDONE
        changes = corpus.project.changes.filter(state=state, undoes=None).order_by("-pk")
        if recent := list(changes[:4]):
            manager.post(f"history/{recent[number % len(recent)].pk}/{action}/")
    elif action == "remove alignment":
        manager.post(f"alignments/{alignment.pk}/remove/")
    elif action == "remove document":
        manager.post(f"catalogue/{document.pk}/remove/")
    elif action == "translate" and document.language.code != "wo":
        corpus.translate(document.sentences[number % 3], "wo", f"Translation {step}.")
    elif action == "correct":
        corpus.correct(document.sentences[number % 3], f"Correction {step}.")
    elif action in BEAD_EDITS and Alignment.present.contains(alignment):
        corpus.edit(alignment, action, number % linking.beads_of(alignment).count(), number // 6)


@settings(max_examples=6, derandomize=True, deadline=None, suppress_health_check=list(HealthCheck))
@given(steps=STEPS)
def test_pairs_equal_the_connected_components_of_the_present_links(person, steps):
    def run_jobs():
        while jobs.run_next():
            pass
        return []

    call_command("flush", interactive=False, verbosity=0)
    manager = person("outsider")
    manager.project = Project.objects.create(name="Tale")
    manager.project.memberships.create(user=manager.user, role=Role.MANAGER)
    corpus = Corpus(manager, run_jobs)
    documents = {code: corpus.document(code, *texts) for code, texts in TEXTS.items()}
    assert Source.objects.filter(ready=True).count() == 3
    alignments = [
        corpus.align(documents[source], documents[target], *shapes)
        for (source, target), shapes in SHAPES.items()
    ]
    for alignment in alignments[:2]:
        corpus.confirm_all(alignment)
    for step, (action, which, number) in enumerate(steps):
        act(corpus, alignments[which], action, number, step)
        check(corpus.project)
