"""Emails, names and opt-outs. They reach the contact list and never a model."""

from churn.landing.cells import NO, Cells, word
from churn.sql import Connection, render

CONTACT_ROLES = {"email", "name", "first_name", "last_name", "do_not_contact", "accepts_marketing"}


def contact_columns(cells: Cells) -> dict[str, str]:
    email = cells.text("email")
    parts = f"concat_ws(' ', {cells.text('first_name')}, {cells.text('last_name')})"
    declined = cells.mapped("accepts_marketing", lambda text: word(text) in NO)
    return {
        "email": f"case when contains({email}, '@') then lower({email}) end",
        "name": f"coalesce({cells.text('name')}, nullif({parts}, ''))",
        "do_not_contact": f"({cells.opted_out('do_not_contact')} or {declined})",
    }


def land_contacts(db: Connection, cells: Cells, rows: str, newest: str, priority: int) -> None:
    """Rows that were set aside count too: an opt-out on a cancelled order is an opt-out."""
    if CONTACT_ROLES & cells.types.keys():
        query = render("contacts", rows=rows, newest=newest, priority=priority)
        db.execute(f"insert into landed.contacts {query}")
