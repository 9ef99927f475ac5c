"""How long people wait for the workbench in a million-word project, alone and twenty at once."""

import random
import subprocess
import tempfile
import time
from collections import defaultdict
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from http.client import HTTPException
from pathlib import Path
from typing import Any

import numpy as np

from benchmarks.common import BAAT, apart, masakhapos, table
from benchmarks.visitor import Refused, Visitor, request_for, until

ANNOTATORS, VIEWS = 20, 5
SECONDS_ALONE, SECONDS_TOGETHER, MOST_ACTIONS = 18, 30, 200
HOME = "/p/1/"
TEXTS = ["swa", "hau", "ewe", "twi"]
"""No one language has a million words here, so other Bibles fill the Wolof project."""

Times = dict[str, list[float]]
POLL = 3


def build(folder: str, files: list[tuple[str, Path]]) -> list[dict[str, str]]:
    """Make the project and its people, and give each one's cookies. The first is the manager."""
    from baat.web import server
    from baat.web.workspace import Workspace

    with server.opened(Workspace(folder, accounts=True)):
        from django.core.files.base import ContentFile
        from django.test import Client

        from baat.web.core.background import jobs
        from baat.web.core.project import documents
        from baat.web.models import Project, Role, User

        project = Project.objects.create(name="Benchmark")
        for kind, path in files:
            documents.add(project, kind, [ContentFile(path.read_bytes(), path.name)])
            if kind == "bible":
                jobs.enqueue(project, "bootstrap")
            while jobs.run_next():
                pass
        if failed := project.jobs.filter(state="failed").first():
            raise RuntimeError(failed.error)
        cookies = []
        for number in range(1 + ANNOTATORS):
            user, client = User.objects.create(username=f"person{number}"), Client()
            project.memberships.create(user=user, role=Role.ANNOTATOR if number else Role.MANAGER)
            client.force_login(user)
            cookies.append({name: it.value for name, it in client.cookies.items()})
        return cookies


@contextmanager
def served(folder: str) -> Iterator[tuple[str, int]]:
    command = [*BAAT, "serve", folder, "--accounts", "--port", "0"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as process:
        try:
            yield process.stdout.readline().strip().partition("/setup/")[0] + "/", process.pid
        finally:
            process.kill()


class Annotator(Visitor):
    def __init__(self, link: str, number: int, cookies: dict[str, str], times: Times) -> None:
        super().__init__(link, **cookies)
        self.times, self.random = times, random.Random(number)
        self.written: dict[tuple[int, int], str] = {}
        self.errors: list[str] = []
        self.conflicts = 0

    def timed(self, name: str, request: Callable[..., Any], path: str, **body: Any) -> Any:
        start = time.perf_counter()
        answer = request(path, **body)
        self.times[name].append(1000 * (time.perf_counter() - start))
        return answer

    def interview(self) -> Iterator[None]:
        question = until(lambda: self.get(f"{HOME}api/interview").get("question"))
        while question:
            yield
            spot = {name: question[name] for name in ("sentence", "word", "form", "size")}
            tag, url = question["likely"][0]["tag"], f"{HOME}api/interview/answer"
            state = self.timed("Interview answer", self.save, url, seat="", tag=tag, words=[spot])
            self.written[spot["sentence"], spot["word"]] = tag
            question = state.get("question")

    def review(self) -> Iterator[None]:
        """From anywhere in the project: two corrections in each sentence, and it is accepted."""
        last = self.random.randrange(1, self.get(f"{HOME}api/sentences")["total"] - 1000)
        while True:
            url = f"{HOME}api/sentences?filter=todo&after={last}"
            for sentence in self.timed("Next sentences", self.get, url)["sentences"]:
                last, size = sentence["id"], len(sentence["words"])
                for word in [*self.random.sample(range(size), min(2, size)), None]:
                    yield
                    tags = [it["tag"] or "NOUN" for it in sentence["words"]]
                    op = {"kind": "tag", "word": word, "tag": "NOUN"}
                    op = {"kind": "accept", "tags": tags} if word is None else op
                    body = request_for(sentence, **op)
                    saved = self.timed("Review save", self.save, f"{HOME}api/edit", **body)
                    (sentence,) = saved["tagged"]
                    made = enumerate(tags) if word is None else [(word, "NOUN")]
                    self.written |= {(last, at): tag for at, tag in made}

    def work(self, screen: str, seconds: float, pauses: tuple[float, float]) -> None:
        end, actions = time.monotonic() + seconds, getattr(self, screen)()
        polled, behind = 0.0, False
        for _ in range(MOST_ACTIONS):
            time.sleep(self.random.uniform(*pauses))
            try:
                next(actions)
                if screen == "review" and time.monotonic() > polled + POLL:
                    # As the open page does.
                    behind = self.get(f"{HOME}api/tagger?behind={str(behind).lower()}")["behind"]
                    polled = time.monotonic()
            except (Refused, HTTPException, OSError, StopIteration) as error:
                # Two people may meet in one sentence, and then one is rightly told so.
                if error.args[:1] == (409,):
                    self.conflicts += 1
                else:
                    self.errors.append(f"{screen}: {error!r}")
                self.connection.close()
                actions = getattr(self, screen)()
            if time.monotonic() > end:
                return

    def lost(self) -> int:
        words = {
            pk: self.get(f"{HOME}api/sentences?at={pk}&limit=1")["sentences"][0]["words"]
            for pk in {pk for pk, _ in self.written}
        }
        kept = ((words[pk][at], tag) for (pk, at), tag in self.written.items())
        return sum(not word["source"] or word["tag"] != tag for word, tag in kept)


def row(name: str, times: list[float]) -> list[Any]:
    return [name, len(times), *np.percentile(times, [50, 95, 100]).tolist()]


def run(data: Path) -> str:
    bibles = data / "bibles"
    files = [("bible", bibles / "wol.tsv.gz"), ("gold", masakhapos(data, "wol", "train"))]
    files += [("text", masakhapos(data, "wol", "dev"))]
    files += [("text", bibles / f"{language}.tsv.gz") for language in TEXTS]
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as folder:
        cookies = apart(build, folder, files)
        with served(folder) as (link, pid):
            return measure(link, pid, cookies)


def pages(folder: str, cookies: dict[str, str]) -> dict[str, tuple[float, float]]:
    """The server's CPU seconds for each page, and its megabytes afterwards."""
    import psutil

    with served(folder) as (link, pid):
        server, visitor = psutil.Process(pid), Visitor(link, **cookies)

        def cost(path: str, views: int) -> tuple[float, float]:
            before = sum(server.cpu_times()[:2])
            for _ in range(views):
                until(lambda: visitor.send(HOME + path) and "Refresh" not in visitor.headers)
            return (sum(server.cpu_times()[:2]) - before) / views, server.memory_info().rss / 1e6

        until(lambda: not server.cpu_percent(0.3))
        costs = {"`serve`, starting": (sum(server.cpu_times()[:2]), server.memory_info().rss / 1e6)}
        costs["First search"] = cost("search/?q=de&tags=reviewed", 1)
        costs["First search with suggested tags"] = cost("search/?q=NOUN", 1)
        paths = [path.removeprefix(HOME) for path in visitor.screens(HOME) if HOME in path]
        paths += ["api/sentences", "search/?q=de"]
        return costs | {f"`/{path}`": cost(path, VIEWS) for path in paths}


def measure(link: str, pid: int, cookies: list[dict[str, str]]) -> str:
    import psutil

    def cpu() -> float:
        return 1000 * sum(psutil.Process(pid).cpu_times()[:2])

    alone, together, rows = defaultdict(list), defaultdict(list), []
    manager = Annotator(link, 0, cookies[0], alone)
    for screen, name in ("review", "Review save"), ("interview", "Interview answer"):
        next(getattr(manager, screen)())
        before = cpu()
        manager.work(screen, SECONDS_ALONE, (0.1, 0.2))
        rows.append([*row(name, alone[name]), (cpu() - before) / len(alone[name])])

    team = [Annotator(link, at, it, together) for at, it in enumerate(cookies) if at]
    screens = ["review", "review", "review", "interview"] * ANNOTATORS
    with ThreadPoolExecutor(ANNOTATORS) as pool:
        before = cpu()
        list(pool.map(lambda it, on: it.work(on, SECONDS_TOGETHER, (0.5, 2.5)), team, screens))
        each = (cpu() - before) / sum(map(len, together.values()))
    rows += [[*row(f"{name}, {ANNOTATORS} people", it), each] for name, it in together.items()]
    team.append(manager)
    errors = [error for it in team for error in it.errors]
    errors += [job["error"] for job in manager.jobs(HOME) if job["error"]]
    header = ["Milliseconds", "Requests", "Median", "95%", "Worst", "Server's CPU for each"]
    return (
        f"{table(header, rows)}\n"
        f"Of {sum(len(it.written) for it in team):,} tags acknowledged, "
        f"{sum(it.lost() for it in team)} were lost. There were {len(errors)} errors, and "
        f"{sum(it.conflicts for it in team)} saves were refused as conflicts.\n"
    ) + "".join(f"- {error}\n" for error in dict.fromkeys(errors))
