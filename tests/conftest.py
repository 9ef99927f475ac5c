import socket
from dataclasses import replace

import pytest
import toy
from click.testing import CliRunner
from hypothesis import settings

import baat
from baat.cli import main

pytest.register_assert_rewrite("stateful")
settings.register_profile("baat", derandomize=True, deadline=None, max_examples=60, database=None)
settings.load_profile("baat")


@pytest.fixture(scope="session", autouse=True)
def closed_address(tmp_path_factory):
    """Downloads go to a local port that answers nobody, unless a test starts a server."""
    with socket.socket() as held, pytest.MonkeyPatch.context() as patch:
        held.bind(("127.0.0.1", 0))
        address = f"http://127.0.0.1:{held.getsockname()[1]}"
        patch.setenv("BAAT_FETCH_URL", address)
        patch.setenv("BAAT_FETCH_CACHE", str(tmp_path_factory.mktemp("downloads")))
        patch.setenv("no_proxy", "*")
        yield address


@pytest.fixture
def baat_command(tmp_path, monkeypatch):
    """Run a command in a scratch folder. It must end with ``status``, and never in a traceback."""
    monkeypatch.chdir(tmp_path)

    def run(*arguments, status=0, input=None):
        result = CliRunner().invoke(main, list(map(str, arguments)), input, catch_exceptions=False)
        assert result.exit_code == status, result.output
        return result

    return run


@pytest.fixture(scope="session")
def example_store(tmp_path_factory):
    """Keeps the files that the examples of the manual and of the docstrings read."""
    return tmp_path_factory.mktemp("examples")


@pytest.fixture(scope="session")
def toy_tagger():
    return baat.train(toy.corpus(400))


@pytest.fixture(scope="session")
def gospel():
    return toy.gospel()


@pytest.fixture(scope="session")
def bootstrapped(gospel):
    return baat.bootstrap(replace(gospel, layers={}), exclude=["eng"])
