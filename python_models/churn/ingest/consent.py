"""Finds the columns that say who may be contacted. A wrong contact is worse than a missed one."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass

from churn.ingest.cells import BLANKS, NO, YES, Cells
from churn.ingest.columns import CONSENT_ROLES, given_columns, position_of
from churn.ingest.files import Table
from churn.ingest.meanings import known, mentions
from churn.words import word


@dataclass(frozen=True)
class Consent:
    header: str
    role: str  # under do_not_contact a yes is an opt-out, and under accepts_marketing a no is

    @property
    def column(self) -> str:
        return f"consent_{word(self.header).encode().hex()[:100]}"

    def is_opt_out(self, text: str) -> bool | None:
        """A value that is not understood is one."""
        words, said = known("meanings")["consent"], word(text)
        if text.strip() in BLANKS:
            return None
        answer, its_words = (NO, "no") if self.role == "do_not_contact" else (YES, "yes")
        return said not in answer | set(map(word, words[its_words] + words["willing"])) or (
            text.strip().startswith("-") or text.strip() == "10"
        )


def _role(header: str) -> str | None:
    words = known("meanings")["consent"]
    if mentions(header, words["do_not_contact"]):
        return None if mentions(header, ["url", "link", "token", "rate"]) else "do_not_contact"
    if not mentions(header, words["accepts_marketing"]) or mentions(header, words["details"]):
        return None
    is_negated = mentions(header, known("meanings")["negations"] + words["withdrawals"])
    return "do_not_contact" if is_negated else "accepts_marketing"


def _role_by_values(header: str, values: set[str]) -> str | None:
    """A mail tool's list may call the column only `Status`, or `Marketing`."""
    words = known("meanings")["consent"]
    is_answer = mentions(header, words["vague"]) and values and values <= YES | NO
    is_consent = is_answer or values & set(map(word, words["telling"]))
    return "accepts_marketing" if is_consent and not mentions(header, words["details"]) else None


def consents_in(
    table: Table, kind: str, columns: Mapping[str, str | None], taken: Collection[int]
) -> dict[Consent, int]:
    """Each column of consent, with its position."""
    words, given = known("meanings")["consent"], given_columns(kind, columns)
    roles: dict[int, str] = {}
    for at, header in enumerate(table.headers):
        role = _role(header)
        if not role and kind == "customers" and at not in taken:
            role = _role_by_values(header, set(map(word, set(table.samples[at]))))
        if role and at not in taken and role not in given:
            roles[at] = role
    for role in CONSENT_ROLES:
        if named := given.get(role):
            roles[position_of(table, named, "--column")] = role
    # Most people who take emails have never agreed to text messages.
    other_channels = [
        at
        for at, role in roles.items()
        if role == "accepts_marketing" and mentions(table.headers[at], words["other_channels"])
    ]
    if len(other_channels) < len(roles):
        roles = {at: role for at, role in roles.items() if at not in other_channels}
    return {Consent(table.headers[at], role): at for at, role in roles.items()}


def consent_columns(cells: Cells, consents: Sequence[Consent]) -> dict[str, str]:
    return {each.column: cells.mapped(each.column, each.is_opt_out) for each in consents}
