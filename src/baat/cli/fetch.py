from typing import TYPE_CHECKING, Any

import click

from baat.cli import options
from baat.cli.group import Command
from baat.errors import InputError, notes

if TYPE_CHECKING:
    from baat.collection.fetching import Fetched, Fetcher, Offer

LICENCES_LOOKED_UP = 12  # Each takes a request, so a longer list shows only the catalogue's words.


@click.command(cls=Command)
@click.argument("languages", nargs=-1, metavar="[LANGUAGE]...")
@click.option("--list", "listing", is_flag=True, help="Show texts and licences; download none.")
@click.option("--treebanks", is_flag=True, help="Universal Dependencies treebanks, not Bibles.")
@click.option("--all", "everything", is_flag=True, help="Every language. Run again to resume.")
@click.option("--cached", is_flag=True, help="Show what has been downloaded, and where it is.")
@click.option(
    "-o",
    "--output",
    type=options.FOLDER,
    metavar="FOLDER",
    help="Also copy the texts here, one Bible a language.",
)
@click.option("--restricted", is_flag=True, help="Allow Bibles that may not be redistributed.")
@click.option("--refresh", is_flag=True, help="Look for new texts and new versions.")
@click.option(
    "--cache",
    type=options.FOLDER,
    metavar="FOLDER",
    help="Where downloads are kept. Or set BAAT_FETCH_CACHE.",
)
@click.option("--base-url", metavar="ADDRESS", help="A mirror to use. Or set BAAT_FETCH_URL.")
@click.option(
    "--delay",
    type=click.FloatRange(0, 600),
    default=1,
    metavar="SECONDS",
    help="Seconds between requests to a site.",
)
@click.option(
    "--timeout",
    type=click.FloatRange(0, 3600, min_open=True),
    default=30,
    metavar="SECONDS",
    help="Seconds to wait for a silent site.",
)
@options.as_json
def fetch(
    languages: tuple[str, ...],
    listing: bool,
    treebanks: bool,
    everything: bool,
    cached: bool,
    output: str | None,
    as_json: bool,
    **settings: Any,
) -> None:
    """Download public Bibles and treebanks.

    LANGUAGE is a name, an ISO 639 code, or an id from --list. Each licence is shown first. What
    has been downloaded once works offline.

    \b
    baat fetch wolof --list
    baat fetch wol hau yor -o bibles
    baat fetch wolof --treebanks
    """
    import json

    from baat.collection.fetching import Fetcher

    if cached and (languages or everything or listing or output):
        raise click.UsageError("--cached shows all that is there; give it alone.")
    if not cached and bool(languages) == everything and not (listing and not languages):
        raise click.UsageError("name a language, or else give --all, --list or --cached.")
    if listing and output:
        raise click.UsageError("--list downloads nothing, so it takes no -o.")
    fetcher = Fetcher(**settings)
    failures: list[dict[str, str]] = []
    if cached:
        notes.info("Downloads are kept in %s", fetcher.cache.root)
        texts = _shown([(it.offer, it, None) for it in fetcher.cached()], as_json)
    elif listing:
        texts = _shown(_listed(fetcher, languages, treebanks), as_json)
    else:
        texts, failures = _downloaded(fetcher, languages, treebanks, output, as_json)
    if as_json:
        report = {"cache": str(fetcher.cache.root), "texts": texts, "failed": failures}
        click.echo(json.dumps(report | {"unsearched": fetcher.unread}, ensure_ascii=False))
    if failures or (everything and fetcher.unread):
        raise click.exceptions.Exit(1)


def _listed(
    fetcher: "Fetcher", languages: tuple[str, ...], treebanks: bool
) -> list[tuple["Offer", "Fetched | None", str | None]]:
    def terms(offer: "Offer") -> str | None:
        if len(offers) > LICENCES_LOOKED_UP or fetcher.cache.get(offer):
            return None
        try:
            return str(fetcher.licence(offer))
        except InputError as error:
            return f"{offer.rights} ({error})"

    queries = languages or (None,)
    found = (offer for query in queries for offer in fetcher.find(query, treebanks=treebanks))
    offers = dict.fromkeys(found)
    return [(offer, fetcher.cache.get(offer), terms(offer)) for offer in offers]


def _shown(
    rows: list[tuple["Offer", "Fetched | None", str | None]], as_json: bool
) -> list[dict[str, Any]]:
    records = [_record(*row) for row in rows]
    if as_json:
        return records
    for (offer, _, _), record in zip(rows, records, strict=True):
        lines = [str(offer), f"Licence: {record['licence']}", *record["files"]]
        if not offer.downloadable:
            lines.append("Not offered for download.")
        elif not offer.redistributable and not record["files"]:
            lines.append("Downloaded only with --restricted.")
        click.echo("\n  ".join(lines))
    return records


def _downloaded(
    fetcher: "Fetcher",
    languages: tuple[str, ...],
    treebanks: bool,
    output: str | None,
    as_json: bool,
) -> tuple[list[dict[str, Any]], list[dict[str, str]]]:
    """Every name is looked up before any download, and one failed download stops no other."""
    wanted = [it for query in languages for it in fetcher.choose(query, treebanks=treebanks)]
    wanted = wanted or fetcher.choose_all(treebanks=treebanks)
    texts: list[dict[str, Any]] = []
    failures: list[dict[str, str]] = []
    for number, choices in enumerate(wanted, 1):
        try:
            fetched = fetcher.fetch(choices, output)
        except InputError as error:
            if len(wanted) == 1 and not as_json:
                raise
            if all(it["error"] != str(error) for it in failures):
                notes.warning("Failed: %s", error)
            failures.append({"id": choices[0].id, "code": choices[0].code, "error": str(error)})
            continue
        texts.append(_record(fetched.offer, fetched, None))
        if not as_json:
            click.echo("\n".join(map(str, fetched.files)))
        if len(wanted) > 1:
            notes.info("  %d of %d.", number, len(wanted))
    if failures:
        notes.warning(
            "%d of %d could not be had: %s. Run the same command again to try those.",
            *(len(failures), len(wanted), ", ".join(it["code"] for it in failures)),
        )
    return texts, failures


def _record(offer: "Offer", fetched: "Fetched | None", licence: str | None) -> dict[str, Any]:
    from dataclasses import asdict

    return {
        "id": offer.id,
        **asdict(offer),
        "licence": str(fetched.licence) if fetched else licence or offer.rights,
        "files": [str(path) for path in fetched.files] if fetched else [],
    }
