"""Someone at a running workbench, without a browser. The tests of a real server use this too."""

import json
import re
import secrets
import time
from collections.abc import Callable
from http.client import HTTPConnection
from http.cookies import SimpleCookie
from typing import Any
from urllib.parse import urlencode, urlsplit


class Refused(Exception):
    pass


class Visitor:
    def __init__(self, link: str, **cookies: str) -> None:
        parts = urlsplit(link)
        self.connection = HTTPConnection(parts.netloc, timeout=120)
        self.cookies = cookies
        self.send(f"{parts.path}?{parts.query}")
        self.send("/")

    def send(self, path: str, body: bytes | None = None, kind: str = "") -> bytes:
        token = next((it for name, it in self.cookies.items() if "csrf" in name), "")
        jar = "; ".join(f"{name}={value}" for name, value in self.cookies.items())
        headers = {"Cookie": jar, "X-CSRFToken": token, "Content-Type": kind}
        self.connection.request("GET" if body is None else "POST", path, body, headers)
        response = self.connection.getresponse()
        content, self.headers = response.read(), response.headers
        for header in response.headers.get_all("Set-Cookie", []):
            self.cookies |= {name: it.value for name, it in SimpleCookie(header).items()}
        if response.status >= 400:
            raise Refused(response.status, path, content[:200])
        return content

    def get(self, path: str) -> Any:
        return json.loads(self.send(path))

    def save(self, path: str, **body: Any) -> Any:
        posted = json.dumps({"change": secrets.token_hex(16)} | body).encode()
        return json.loads(self.send(path, posted, "application/json"))

    def submit(self, path: str, **fields: str) -> str:
        """Gives the path that the form leads to."""
        self.send(path, urlencode(fields).encode(), "application/x-www-form-urlencoded")
        return self.headers["Location"]

    def upload(self, home: str, kind: str, content: str, name: str = "file.txt") -> None:
        edge = secrets.token_hex(16)
        start = f"--{edge}\r\nContent-Disposition: form-data; name="
        body = f'{start}"kind"\r\n\r\n{kind}\r\n{start}"uploads"; filename="{name}"\r\n\r\n'
        body += f"{content}\r\n--{edge}--\r\n"
        self.send(f"{home}texts/", body.encode(), f"multipart/form-data; boundary={edge}")

    def jobs(self, home: str) -> list[dict[str, Any]]:
        return self.get(f"{home}api/jobs")["jobs"]

    def finish_jobs(self, home: str) -> list[str]:
        """Gives the errors of those that failed."""
        until(lambda: all(job["state"] in ("done", "failed") for job in self.jobs(home)))
        return [job["error"] for job in self.jobs(home) if job["error"]]

    def screens(self, home: str) -> list[str]:
        """All that the navigation leads to, from one screen to another."""
        found = [home]
        for path in found:
            menus = "".join(re.findall(r"(?s)<nav.*?</nav>", self.send(path).decode()))
            links = dict.fromkeys(re.findall(r'href="(/[^"?#]+)"', menus))
            found += [link for link in links if link not in found]
        return found


Json = dict[str, Any]


def seen(sentence: Json) -> Json:
    """A sentence from ``api/sentences``, as an edit names it."""
    forms = [word["form"] for word in sentence["words"]]
    tags = [word["tag"] if word["source"] else "" for word in sentence["words"]]
    return {"sentence": sentence["id"], "copy": sentence["copy"], "forms": forms, "tags": tags}


def seen_word(sentence: Json, word: int) -> Json:
    whole = seen(sentence)
    facts = {"form": whole["forms"][word], "tag": whole["tags"][word], "size": len(whole["forms"])}
    return {"sentence": sentence["id"], "copy": sentence["copy"], "word": word} | facts


def request_for(sentence: Json, **op: Any) -> Json:
    """What Review sends to ``api/edit`` for an edit of that sentence."""
    if op["kind"] == "tag":
        return op | {"words": [seen_word(sentence, op["word"])]}
    return op | {"seen": seen(sentence)}


def until(condition: Callable[[], Any], seconds: float = 300) -> Any:
    end = time.monotonic() + seconds
    while not (result := condition()):
        if time.monotonic() > end:
            raise TimeoutError
        time.sleep(0.05)
    return result
