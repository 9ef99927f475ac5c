"""A stateful property test of the whole workbench, through its HTTP interface.

Three people edit, import, remove, undo and redo at random, from stale pages and over a network
that delays and repeats requests. After each step, the downloads must equal a simple model.
BAAT_FUZZ=100 runs that many histories, each from its own seed.
"""

import os

import pytest
from stateful.network import NAMES
from stateful.tagging import Tagging
from stateful.translating import Translating

HISTORIES, STEPS = int(os.environ.get("BAAT_FUZZ", "2")), 200


class Workbench(Tagging, Translating):
    pass


@pytest.mark.parametrize("seed", range(HISTORIES))
def test_no_work_is_lost_altered_or_misreported(person, seed):
    people = {name: person("manager" if name == "manager" else "annotator", name) for name in NAMES}
    workbench = Workbench(people, seed)
    workbench.run(STEPS)
    print(sorted(workbench.outcomes.items()))
    succeeded = {kind for kind, success in workbench.outcomes if success}
    assert len(succeeded) >= 10, "So little succeeded that this history shows nothing."
