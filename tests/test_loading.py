import subprocess
import sys
from pathlib import Path

import pytest

import baat
from baat.collection.diacritics import Restorer
from baat.distribution.vectors import Vectors
from baat.projection.pack import SHIPPED, SourcePack
from baat.storage import container
from baat.translation import Translator

STORED = Path(__file__).parent / "stored"
KINDS = {
    STORED / "format1-crf.baat": baat.Tagger,
    STORED / "format1-phrase.baat": Translator,
    STORED / "format1-diacritics.baat": Restorer,
    STORED / "format1-vectors.vec": Vectors,
    SHIPPED: SourcePack,
}


@pytest.mark.parametrize("path", KINDS, ids=lambda path: path.name)
def test_each_kind_of_model_opens(path):
    assert isinstance(baat.load(path), KINDS[path])


def test_a_tagger_needs_no_code_of_the_other_kinds():
    code = f"import baat, sys; baat.load({str(STORED / 'format1-crf.baat')!r}); print(*sys.modules)"
    imported = subprocess.check_output([sys.executable, "-c", code], text=True).split()
    assert "baat.tagging" in imported
    assert not {"torch", "baat.translation", "baat.collection", "baat.projection"} & set(imported)


def test_other_files_are_refused(tmp_path):
    container.save(tmp_path / "new.baat", "parser", {})
    with pytest.raises(baat.InputError, match="newer baat"):
        baat.load(tmp_path / "new.baat")
    for name in "format1-text.txt", "format1-backup.zip":
        with pytest.raises(baat.InputError, match="not a baat model"):
            baat.load(STORED / name)


@pytest.mark.parametrize("command", ["tag", "evaluate"])
def test_a_command_that_needs_a_tagger_refuses_another_kind(baat_command, command):
    files = STORED / "format1-phrase.baat", STORED / "format1-text.txt"
    assert "a baat translator, not a tagger" in baat_command(command, *files, status=1).stderr
