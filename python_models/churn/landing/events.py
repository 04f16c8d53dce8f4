"""Lands emails, sessions, carts, support contacts and points as `landed.events`."""

from churn.landing import files
from churn.landing.account import Account, record_set_aside
from churn.landing.cells import Cells
from churn.landing.columns import companion_layout, header_score
from churn.settings import Reading
from churn.sql import Connection, render, scalar

REQUIRED_ROLES = [("customer_id", "email"), ("occurred_at",), ("event_type",)]


def land_events(db: Connection, settings: Reading) -> Account:
    score = header_score("events", settings.columns.values())
    with files.opened(db, settings.events, settings, score) as tables:
        layouts = [companion_layout(t, "events", settings.columns, REQUIRED_ROLES) for t in tables]
        files.stack(db, tables, [layout.positions for layout in layouts])
    headers = {
        r: h for t, its in zip(tables, layouts, strict=True) for r, h in its.headers(t).items()
    }
    cells = Cells(db, settings, files.described(tables), headers)
    day = cells.day("occurred_at")
    columns = {
        "customer_id": cells.customer(),
        "event_date": day,
        "date_text": cells.date_text("occurred_at", day, tells_apart=len(tables) > 1),
        "event_type": cells.mapped("event_type", event_type, "varchar"),
        "value": cells.number("value"),
    }
    query = render(
        "events", columns=columns, source=cells.source(), has_several_files=len(tables) > 1
    )
    db.execute(query)
    rows_read = scalar(db, "select count(*) from landed.events")
    account = Account("events", cells.file, rows_read=rows_read, columns=headers)
    if account.rows_read < scalar(db, "select count(*) from raw"):
        record_set_aside(db, account, tables, cells, "event_rows")
    if unread := cells.unread.get("value"):
        account.notes.append(
            f"Some cells in `{headers['value']}` are not numbers, such as '{min(unread)[:60]}'. "
            "Those events count, without a value."
        )
    types = scalar(db, "select list(distinct event_type order by event_type) from landed.events")
    account.notes.append(f"Event types: {', '.join((types or [])[:30])}.")
    return account


def event_type(text: str) -> str | None:
    """`Email Opened` and `email-opened` are `email_opened`."""
    return "_".join(text.casefold().replace("-", " ").split()) or None
