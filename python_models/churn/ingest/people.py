"""One person is one customer: joins the ids and emails that belong together."""

from collections.abc import Sequence
from dataclasses import dataclass, field

from churn.errors import ChurnError
from churn.ingest import files, identifiers
from churn.ingest.cells import Cells
from churn.ingest.columns import companion_layout, header_score
from churn.ingest.consent import Consent
from churn.settings import Reading
from churn.warehouse import Warehouse
from churn.warehouse.sql import no_rows, render
from churn.words import counted

ALIASES = {
    "alias": "varchar",
    "customer_id": "varchar",
    "is_shared": "boolean",
    "was_id": "boolean",
}
_LONGEST_CHAIN = 12
_MOST_IDS_AND_EMAILS = 6  # one person with more of both is a tangle of several


@dataclass
class People:
    db: Warehouse
    settings: Reading
    inputs: dict[str, Sequence[Consent]] = field(default_factory=dict)

    def add(self, rows: str, role: str, day: str, consents: Sequence[Consent]) -> None:
        """Rows that were set aside count too: an opt-out on a cancelled order is an opt-out."""
        self.db.scratch(f"people_{role}", render("people", rows=rows, day=day, consents=consents))
        self.inputs[role] = consents

    def _id_map(self) -> str | None:
        db, settings = self.db, self.settings
        if not settings.id_map:
            return None
        score = header_score("id_map", settings.columns.values())
        with files.opened(db, settings.id_map, settings, score) as tables:
            roles = [("old_id",), ("new_id",)]
            layouts = [companion_layout(t, "id_map", settings.columns, roles) for t in tables]
            files.stack(db, tables, [layout.positions for layout in layouts])
            cells = Cells(db, settings, files.described(tables), layouts[0].headers(tables[0]))
            for (role,) in roles:
                identifiers.require_unrounded(cells, role)
            old, new = (identifiers.identifier(cells, role) for (role,) in roles)
            db.scratch("mapped_ids", f"select {old} as old_id, {new} as new_id from raw")
        return "mapped_ids"

    def _unpadded(self, tables: Sequence[str]) -> str | None:
        """Ids that lost their leading zeros in one file, and kept them in another."""
        ids = " union all ".join(
            f"select '{name}' as input, file_number, customer_id from {self.db.landed(name)}"
            for name in tables
        )
        if not self.db.rows(f"select 1 from ({ids}) where customer_id like '0%' limit 1"):
            return None
        self.db.scratch("unpadded_ids", render("unpadded_ids", ids=ids))
        return "unpadded_ids"

    def _require_one_numbering(self) -> None:
        if self.inputs.keys() >= {"transactions", "customers"}:
            (found,) = self.db.rows(render("shared_ids"))
            if found["ids"] >= 3 and found["agreeing"] < found["ids"] / 2:
                raise ChurnError(
                    "The same ids have other emails in the customers file than in the orders, as "
                    "when a mail tool numbers people its own way. Match them by email alone with "
                    "--column customers.customer_id="
                )

    def _join_linked(self) -> None:
        """Each name takes the best name among its neighbours, until none changes."""
        self.db.scratch("joined_names", render("first_names"))
        for _ in range(_LONGEST_CHAIN):
            self.db.scratch("joined_names", render("spread_names"))
            if not self.db.rows("select 1 from joined_names where has_changed limit 1"):
                break
        else:
            self._refuse_reused_ids()
        emails = "count_if(contains(name, '@'))"
        size = f"least({emails}, count(*) - {emails})"
        largest = f"select max(size) from (select {size} as size from joined_names group by best)"
        if (self.db.scalar(largest) or 0) > _MOST_IDS_AND_EMAILS:
            self._refuse_reused_ids()

    @staticmethod
    def _refuse_reused_ids() -> None:
        raise ChurnError(
            "The same ids come with different people's emails, as when a new shop system numbers "
            "its customers afresh. Go by email alone with --column customer_id= , or by id alone "
            "with --set join_by_email=false."
        )

    def join(
        self, tables: Sequence[str], remembered: str | None, *, is_one_file: bool
    ) -> list[str]:
        """Lands `aliases`, gives each person one id in `tables`, and returns notes for the account.

        `remembered` holds the aliases of earlier runs.
        """
        db, settings = self.db, self.settings
        maps = [self._id_map(), None if is_one_file or not tables else self._unpadded(tables)]
        if not (self.inputs or any(maps) or remembered):
            db.land("aliases", no_rows(ALIASES))
            return []
        self._require_one_numbering()
        buyers = render(
            "buyers", orders=db.landed("transactions"), outcomes=db.landed("outcomes"),
            as_of=settings.as_of,
        )  # fmt: skip
        db.scratch("buyers", buyers)
        links = render(
            "links", inputs=self.inputs, maps=list(filter(None, maps)), as_of=settings.as_of,
            joins_by_email=settings.join_by_email and not settings.label,
        )  # fmt: skip
        db.scratch("links", links)
        if remembered and settings.join_by_email:
            db.scratch("links", render("remembered_links", remembered=remembered))
        self._join_linked()
        db.scratch("todays_aliases", render("aliases"))
        db.land("aliases", render("remembered_aliases", remembered=remembered))
        for name in tables:
            self._rename(name)
        joined = db.scalar(f"select count(*) from {db.landed('aliases')} where was_id")
        said = (
            f"Joined to another id of the same person: {counted(joined, 'id')} or guests' emails."
        )
        return [said] if joined else []

    def _rename(self, table: str) -> None:
        its, aliases = self.db.landed(table), self.db.landed("aliases")
        matches = f"{aliases} as aliases on given.customer_id = aliases.alias and not is_shared"
        if self.db.rows(f"select 1 from {its} as given semi join {matches} limit 1"):
            self.db.land(table, render("renamed", table=its, matches=matches))

    def land_contacts(self) -> None:
        aliases = self.db.landed("aliases")
        self.db.land("contacts", render("contacts", inputs=self.inputs, aliases=aliases))
        self.db.land("consents", render("consents", inputs=self.inputs))
