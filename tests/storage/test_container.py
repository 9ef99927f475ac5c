import json
import zipfile

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import baat
import baat.tagging
from baat.storage import atomic_write, container


@pytest.fixture(scope="module")
def saved(toy_tagger, tmp_path_factory):
    path = tmp_path_factory.mktemp("model") / "toy.baat"
    toy_tagger.save(path)
    return path


def rewritten(path, target, change):
    with zipfile.ZipFile(path) as old, zipfile.ZipFile(target, "w") as new:
        manifest = json.loads(old.read("baat.json"))
        change(manifest)
        new.writestr("baat.json", json.dumps(manifest))
        for name in old.namelist()[1:]:
            new.writestr(name, old.read(name))
    return target


def test_nested_arrays_come_back(tmp_path):
    container.save(tmp_path / "x", "thing", {"a": [{"b": np.arange(3)}], "$array": {"ŋ": 1}})
    with container.opened(tmp_path / "x", "thing") as state:
        assert (state["a"][0]["b"].tolist(), state["$array"]) == ([0, 1, 2], {"ŋ": 1})


@pytest.mark.parametrize(
    ("change", "message"),
    [
        (lambda it: it.update(format=99), "newer baat"),
        (lambda it: it["state"].update(method="future"), "newer baat"),
        (lambda it: it.update(kind="source pack"), "a baat source pack, not a tagger"),
        (lambda it: it["state"].pop("labels"), "damaged"),
        (lambda it: it["state"]["model"].update(weights=it["state"]["model"]["dense"]), "damaged"),
    ],
)
def test_a_model_that_cannot_be_used_says_why(saved, tmp_path, change, message):
    with pytest.raises(baat.InputError, match=message):
        baat.tagging.load(rewritten(saved, tmp_path / "bad.baat", change))


@given(st.floats(0, 0.999), st.booleans())
def test_damage_is_reported_or_harmless(saved, toy_tagger, place, cut):
    data = bytearray(saved.read_bytes())
    at = int(place * len(data))
    data[at:] = b"" if cut else bytes([data[at] ^ 0xFF]) + data[at + 1 :]
    (path := saved.with_name("damaged.baat")).write_bytes(data)
    try:
        found = baat.load(path).probabilities("muka la")
    except baat.InputError as error:
        assert str(error).startswith(str(path))  # noqa: PT017
    else:
        np.testing.assert_array_equal(found, toy_tagger.probabilities("muka la"))


def test_an_interrupted_write_leaves_the_old_file(tmp_path):
    (path := tmp_path / "out").write_text("old")

    def interrupted():
        with atomic_write(path) as stream:
            stream.write(b"new")
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        interrupted()
    assert [(file.name, file.read_text()) for file in tmp_path.iterdir()] == [("out", "old")]
