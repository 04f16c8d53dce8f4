"""What a status or a row type means, from meanings.yml. One not understood is a question."""

from collections.abc import Collection, Iterable, Mapping
from functools import cache
from importlib.resources import files
from typing import Any

import yaml

from churn.errors import ChurnError
from churn.ingest.cells import BLANKS, Cells
from churn.warehouse.sql import listed
from churn.words import phrases_of, word, words_of

Meanings = Mapping[str, Iterable[str]]


@cache
def known(file: str) -> dict[str, Any]:
    text = files(__package__).joinpath(f"{file}.yml").read_text(encoding="utf-8")
    return dict(yaml.load(text, getattr(yaml, "CSafeLoader", yaml.SafeLoader)))


def mentions(text: str, phrases: Iterable[str]) -> bool:
    return not phrases_of(text).isdisjoint(map(word, phrases))


def _meaning(text: str, layers: Iterable[Meanings]) -> str | None:
    """Earlier layers win among phrases as long."""
    said, negations = phrases_of(text), set(known("meanings")["negations"]) & set(words_of(text))
    matches = [
        (len(phrase.split()), meaning)
        for layer in layers
        for meaning, phrases in layer.items()
        for phrase in phrases
        if word(phrase) in said and negations <= set(phrase.split())
    ]
    is_failed_refund = {(1, "refunded"), (1, "ignore")} <= set(matches) and mentions(
        text, ["refund"]
    )
    if not matches or is_failed_refund:
        return None
    return max(matches, key=lambda match: match[0])[1]


def _read(
    cells: Cells, role: str, setting: str, layers: Collection[Meanings], texts: Iterable[str]
) -> dict[str, str | None]:
    given = {word(text): meaning for text, meaning in getattr(cells.settings, setting).items()}
    filled = sorted(text for text in texts if text.strip() not in BLANKS)
    read = {text: given.get(word(text)) or _meaning(text, layers) for text in filled[:1000]}
    if unknown := [text.strip()[:40] for text, meaning in read.items() if not meaning]:
        choices = "sale, refunded or ignore" if setting == "statuses" else "sale, return or ignore"
        example = ", ".join(f'"{text}": sale' for text in unknown[:3])
        raise ChurnError(
            f"{cells.where(role)}: it is not clear whether {', '.join(map(repr, unknown[:8]))} "
            f"is a sale. Give each as {choices}: --set '{setting}={{{example}}}'. "
            f"If every row is a sale, ignore the column with --column {role}="
        )
    return read


def statuses(
    cells: Cells, role: str, of_source: Meanings, but_of_types: Collection[str]
) -> dict[str, str | None]:
    """A row that is no sale by its type may have any status."""
    if role not in cells.types:
        return {}
    layers = [of_source, known("meanings")["statuses"]]
    if mentions(cells.headers[role], ["payment"]):
        layers.insert(0, {"ignore": ["pending", "open", "on hold", "overdue"]})
    status = cells.verbatim(role)
    if but_of_types:
        status = f"if({cells.verbatim('row_type')} in ({listed(but_of_types)}), null, {status})"
    return _read(cells, role, "statuses", layers, cells.distinct(status))


def row_types(cells: Cells, of_source: Meanings) -> dict[str, str | None]:
    if "row_type" not in cells.types:
        return {}
    texts, general = cells.distinct(cells.verbatim("row_type")), known("meanings")
    layers = [of_source, general["row_types"]]
    if any(word(text).endswith(("invoice", "rechnung")) for text in texts):
        # After the returns, so that the refund of a payment stays one.
        layers.insert(1, {"return": general["row_types"]["return"]})
        layers.insert(2, {"ignore": general["beside_invoices"]})
    elif (
        not of_source
        and "payment" in map(word, texts)
        and any(mentions(text, ["sale", "sales", "order"]) for text in texts)
    ):
        # It may pay the sale off, or be one of its own.
        sales = [phrase for phrase in general["row_types"]["sale"] if phrase != "payment"]
        layers[-1] = general["row_types"] | {"sale": sales}
    return _read(cells, "row_type", "row_types", layers, texts)
