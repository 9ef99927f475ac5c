"""The HTML page around a report. It is self-contained, with no scripts and no links to load."""

from collections.abc import Iterable
from html import escape

_STYLE = """
:root { color-scheme: light dark; --ink: #1f2328; --soft: #59636e; --rule: #d8dee4;
  --page: #fff; --card: #f4f7fa; --accent: #1f66b3; }
@media (prefers-color-scheme: dark) { :root { --ink: #e6edf3; --soft: #9aa4af; --rule: #30363d;
  --page: #0d1117; --card: #161b22; --accent: #6cb0f5; } }
body { margin: 0 auto; padding: 2.5rem 1.25rem; max-width: 54rem; color: var(--ink);
  background: var(--page); font: 16px/1.5 Andika, "Charis SIL", system-ui, sans-serif; }
h1 { margin: 0; font-size: 2rem; }
h2 { margin: 3rem 0 1rem; padding-bottom: .3rem; border-bottom: 2px solid var(--accent); }
p, footer { color: var(--soft); overflow-wrap: anywhere; }
ul { display: flex; flex-wrap: wrap; gap: .75rem; margin: 1.5rem 0; padding: 0; list-style: none; }
li { flex: 1 1 10rem; padding: .8rem 1rem; border-radius: .5rem; background: var(--card); }
li b { display: block; color: var(--accent); font-size: 1.9rem; line-height: 1.2; }
ul.plain { display: block; padding-left: 1.25rem; list-style: disc; }
ul.plain li { padding: .1rem 0; background: none; overflow-wrap: anywhere; }
figure ul { margin: 0; }
a { color: inherit; }
figure { margin: 2rem 0; overflow-x: auto; break-inside: avoid; }
figure p { margin: .5rem 0 0; font-size: .85rem; }
table { width: 100%; border-collapse: collapse; font-size: .92rem; white-space: nowrap;
  font-variant-numeric: tabular-nums; }
caption { padding-bottom: .4rem; font-weight: 600; text-align: left; }
th, td { padding: .3rem .6rem; border-bottom: 1px solid var(--rule); text-align: left; }
th { color: var(--soft); font-size: .85rem; }
.figure { text-align: right; }
tbody tr:hover { background: var(--card); }
svg { max-width: 100%; height: auto; fill: var(--soft); }
footer { margin-top: 3rem; font: .8rem/1.6 ui-monospace, monospace; }
"""


def document(title: str, body: Iterable[str]) -> str:
    """A whole page. ``title`` is plain text, and the parts of ``body`` are HTML."""
    head = [
        '<!doctype html>\n<html lang="en">\n<head>\n<meta charset="utf-8">',
        '<meta name="viewport" content="width=device-width, initial-scale=1">',
        f"<title>{escape(title)}</title>",
        f"<style>{_STYLE}</style>\n</head>\n<body>",
    ]
    return "\n".join([*head, *body, "</body>\n</html>"])
