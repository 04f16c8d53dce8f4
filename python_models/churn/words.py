"""Compares headers and statuses however they are spelled."""

import re
import unicodedata


def word(text: str) -> str:
    """The text without its case, spacing, accents and punctuation."""
    return "".join(c for c in unicodedata.normalize("NFKD", text).casefold() if c.isalnum())


def words_of(text: str) -> list[str]:
    """`InvoiceAmount` and `invoice_amount` are both two words."""
    spaced = re.sub(r"(?<=[a-z])(?=[A-Z])", " ", text[:200])
    return [word(part) for part in re.findall(r"[^\W_]+", spaced)[:12]]


def phrases_of(text: str) -> set[str]:
    """Every run of the text's words, each spelled as one `word`."""
    words = words_of(text)
    return {"".join(words[a:b]) for b in range(len(words) + 1) for a in range(b)}


def counted(number: int, thing: str) -> str:
    return f"{number:,} {thing}{'' if number == 1 else 's'}"
