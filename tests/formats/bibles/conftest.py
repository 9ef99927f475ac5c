import zipfile

import pytest

from baat.corpus.verses import label
from baat.formats.bibles import read_bible
from baat.storage import InputFile


@pytest.fixture
def save(tmp_path):
    """Writes text or bytes as a file, and a dict of those as a folder or zip."""

    def save(content, name="bible.txt"):
        path = tmp_path / name
        path.parent.mkdir(parents=True, exist_ok=True)
        if not isinstance(content, dict):
            path.write_bytes(content.encode() if isinstance(content, str) else content)
        elif name.endswith(".zip"):
            with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED) as archive:
                for member, data in content.items():
                    archive.writestr(member, data)
        else:
            for member, data in content.items():
                save(data, f"{name}/{member}")
        return InputFile.at(path)

    return save


@pytest.fixture
def read(save):
    """The text of each verse by its label."""

    def read(content, name="bible.txt"):
        bible = read_bible(save(content, name))
        return dict(zip((label(*span) for span in bible.verses), bible.texts(), strict=True))

    return read
