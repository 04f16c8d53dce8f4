"""Lands an order log as `transactions`."""

from collections.abc import Mapping, Sequence

from churn.errors import ChurnError
from churn.ingest import files, identifiers, meanings, other_columns
from churn.ingest.account import Account
from churn.ingest.calendar import ordinary_range
from churn.ingest.cells import BLANKS, NO, YES, Cells
from churn.ingest.columns import Layout, order_layout
from churn.ingest.consent import Consent, consent_columns, consents_in
from churn.ingest.files import Table
from churn.ingest.money import currency_of, money_columns
from churn.ingest.people import People
from churn.ingest.plausibility import one_in
from churn.settings import Reading
from churn.warehouse import Warehouse
from churn.warehouse.sql import render
from churn.words import counted, word

_CAPTIONS = "('total', 'totals', 'grand total', 'sum', 'summe', 'subtotal')"
_OF_ORDER = ("order_customer", "order_day", "is_order_void", "has_amount", "is_later_line")


def _layouts(tables: Sequence[Table], settings: Reading) -> list[Layout]:
    layouts = [order_layout(table, settings.columns) for table in tables]
    ways = [(each.amount_role, each.is_in_minor_units) for each in layouts]
    for table, way in zip(tables, ways, strict=True):
        if way != ways[0]:
            raise ChurnError(
                f"{tables[0].name} and {table.name} give their amounts in different ways. "
                "Export them in one layout, or name the column with --column amount=HEADER."
            )
    return layouts


def _kinds_of_row(cells: Cells, layout: Layout, account: Account) -> dict[str, str]:
    row_types, statuses = meanings.row_types(cells, layout.row_types), []
    row_type = cells.mapped("row_type", row_types.get, "varchar")
    no_sales = [text for text, meaning in row_types.items() if meaning == "ignore"]
    for role in ("status", "payment_status"):
        read = meanings.statuses(cells, role, layout.statuses, but_of_types=no_sales)
        statuses.append(cells.mapped(role, read.get, "varchar"))
        counted = {word(text): text.strip()[:30] for text in read if read[text] != "ignore"}
        if sales := [text for text in counted.values() if "@" not in text]:
            account.notes.append(f"Statuses that count as sales: {', '.join(sales[:20])}.")
    voids = [
        *(f"{status} = 'ignore'" for status in statuses),
        cells.mapped("cancelled_at", lambda t: t.strip() not in BLANKS and word(t) not in NO),
        cells.mapped("is_test", lambda text: word(text) in YES | {"test"}),
        cells.mapped("is_paid", lambda text: word(text) in NO),
    ]
    not_posted = cells.mapped("is_posted", lambda text: word(text) in NO)
    return {
        "is_void": f"coalesce({' or '.join(voids)}, false)",
        "is_no_sale": f"({row_type} = 'ignore' or {not_posted})",
        "is_refunded": f"'refunded' in ({', '.join(statuses)})",
        "is_return": f"{row_type} = 'return'",
    }


def _columns(
    cells: Cells, tables: Sequence[Table], layout: Layout, role: str | None, account: Account
) -> dict[str, str]:
    # A table in our own layout may number its customers from 0. In an export, 0 is a guest.
    is_ours = all(table.is_typed and "customer_id" in table.headers for table in tables)
    first_cell = f"rtrim(lower({cells.text('customer_id')}), ':')"
    day, has_several = cells.day("ordered_at"), len(tables) > 1
    columns = {
        "given_id": identifiers.customer_id(
            cells, zero_is_nobody="email" in cells.types or not is_ours
        ),
        "email": identifiers.email(cells),
        "name": identifiers.name(cells),
        "order_date": day,
        "date_text": cells.date_text("ordered_at", day, tells_apart=has_several),
        "amount_text": cells.text(role or "amount")
        if cells.types.get(role or "") == "VARCHAR"
        else cells.if_unread(role or "amount", f"raw.{role}" if role else "null"),
        **money_columns(cells, layout, role),
        **{
            # Only where it can matter, as it is slow.
            name: cells.code(name) if has_several or cells.is_float(name) else cells.text(name)
            for name in ("order_id", "product_id", "parent_order_id")
        },
        **{name: cells.text(name) for name in ("category", "channel")},
        **_kinds_of_row(cells, layout, account),
        "is_caption": f"if({day} is null, {first_cell} in {_CAPTIONS}, false)",
    }
    if "payee_email" in cells.types:
        # An account's statement also has what the shop itself bought, and the refunds of that.
        is_outgoing, payee = f"{columns['amount']} < 0", cells.text("payee_email")
        columns["email"] = (
            f"if({is_outgoing}, {identifiers.plain_email(payee)}, {columns['email']})"
        )
        columns["is_no_sale"] += f" or ({is_outgoing}) != ({columns['is_return']})"
    return columns


def _repeats_amount(cells: Cells, layout: Layout) -> bool:
    """Whether an order's total stands on each of its lines. The first rows can rule it out."""
    if layout.amount_role in (None, "unit_price"):
        return False
    amount = cells.text(str(layout.amount_role))
    if cells.db.rows(render("repeats_amount", amount=amount, limit=50_000))[0]["differs"]:
        return False
    (found,) = cells.db.rows(render("repeats_amount", amount=amount, limit=None))
    # Under a header that does not say so, it takes more than a shop with a few prices would show.
    return not found["differs"] and found["totals"] >= (1 if layout.may_repeat_amount else 10)


def _define_lines(
    cells: Cells,
    tables: Sequence[Table],
    layout: Layout,
    more: Mapping[str, str],
    account: Account,
) -> bool:
    """Makes the view `order_lines`, and says whether rows that are alike could double revenue."""
    db, role, has_blanks = cells.db, layout.amount_role, False
    if role:
        cell = f"raw.{role}" if cells.is_numeric(role) else cells.text(role)
        (shape,) = db.rows(render("amount_shape", amount=cell))
        role, has_blanks = role if shape["has_amounts"] else None, shape["has_blanks"]
    if not role:
        account.notes.append(
            "No amounts, so every row is a purchase. Name them with --column amount=HEADER."
        )
    has_orders = role is not None and "order_id" in cells.types
    repeats_amount = has_orders and _repeats_amount(cells, layout)
    if repeats_amount:
        account.notes.append("Each order's total is repeated on its lines, and counts once.")
    has_order_fields = has_orders and (has_blanks or repeats_amount)
    if "order_id" in cells.types and (has_order_fields or len(tables) > 1):
        identifiers.require_unrounded(cells, "order_id")

    columns = _columns(cells, tables, layout, role, account) | dict(more)
    account.currency = currency_of(cells, role)
    if every_cell := [name for name in cells.types if name.startswith("cell_")]:
        texts = ", ".join(f"coalesce({cells.verbatim(name)}, '')" for name in every_cell)
        columns["whole_row"] = f"md5(concat_ws(chr(31), {texts}))"
    lines = render(
        "order_lines",
        columns=columns,
        source=cells.source(),
        has_parents={"parent_order_id", "order_id"} <= cells.types.keys(),
        has_amounts=role is not None,
        has_order_fields=has_order_fields,
        of_order=_OF_ORDER,
        repeats_amount=repeats_amount,
        drops_repeats=cells.settings.repeated_rows == "drop",
    )
    db.view("order_lines", lines)
    return role is not None and not repeats_amount


def _repeats_since(db: Warehouse, lines: str, alike: str, rows: int) -> object:
    """The day from which rows stand twice wholesale, if they do. A few alike are ordinary."""
    (found,) = db.rows(render("repeated_rows", lines=lines, alike=alike, one_in=one_in(rows)))
    is_most = found["repeated"] >= max(3, 0.9 * found["distinct_rows"])
    is_many = found["repeated"] >= max(20, 0.005 * found["distinct_rows"])
    return found["first_day"] if is_most or is_many else None


def _whole_rows(table: Table, positions: Mapping[str, int]) -> dict[str, int]:
    return {**positions, **{f"cell_{at}": at for at in range(len(table.headers))}}


def main_columns(
    tables: Sequence[Table], layouts: Sequence[Layout], settings: Reading
) -> tuple[Account, dict[str, str], list[Consent], list[dict[str, int]]]:
    """The account, each role's header, the columns of consent, and each file's columns to read."""
    account = Account("transactions", files.described(tables), [t.name for t in tables])
    account.source = layouts[0].source
    headers: dict[str, str] = {}
    consents: dict[Consent, int] = {}
    positions = []
    for table, its in zip(tables, layouts, strict=True):
        found = consents_in(table, "orders", settings.columns, its.positions.values())
        headers, consents = its.headers(table) | headers, consents | found
        positions.append(its.positions | {each.column: at for each, at in found.items()})
    account.columns = dict(headers)
    for each in consents:
        account.add_columns({each.role: each.header})
    return account, headers, list(consents), other_columns.carry(tables, positions, account)


def land_orders(
    db: Warehouse, tables: Sequence[Table], settings: Reading, people: People
) -> Account:
    """Rows keep their `problem` until `finish_orders`, as some are found only once people are."""
    layouts = _layouts(tables, settings)
    account, headers, consents, positions = main_columns(tables, layouts, settings)
    layout, carried = layouts[0], account.carried

    def define(notes_to: Account, *, with_every_cell: bool) -> bool:
        chosen = map(_whole_rows, tables, positions) if with_every_cell else positions
        files.stack(db, tables, list(chosen))
        cells = Cells(db, settings, account.file, headers)
        account.id_type = cells.types.get("customer_id")
        more = consent_columns(cells, consents) | other_columns.typed(cells, carried)
        return _define_lines(cells, tables, layout, more, notes_to)

    may_double = define(account, with_every_cell=settings.repeated_rows == "drop")
    shape = {"has_refunds": "refunded" in headers, "is_per_order": layout.may_repeat_amount}
    shape["has_several_files"] = len(tables) > 1
    db.land("transactions", render("transactions", **shape, carried=carried))
    if may_double and not settings.repeated_rows:
        landed = db.landed("transactions")
        rows = db.scalar(f"select count(*) from {landed}")
        if _repeats_since(db, landed, "amount, order_id, product_id", rows):
            # They may differ in a column that is not otherwise read.
            define(Account("", ""), with_every_cell=True)
            if day := _repeats_since(db, "order_lines", "whole_row", rows):
                raise ChurnError(
                    f"{account.file} has the same rows again and again, from {day} on, which "
                    "would multiply the revenue. Count each once with --set "
                    "repeated_rows=drop, or if each is a sale, use --set repeated_rows=keep."
                )
    if consents or headers.keys() & {"email", "other_email", "name", "first_name", "last_name"}:
        people.add("order_lines", "transactions", "order_date", consents)
    return account


def _set_aside(db: Warehouse, problem: str, value: str = "null") -> None:
    table = db.landed("transactions")
    db.land("transactions", render("with_problem", table=table, problem=problem, value=value))


def _set_odd_days_aside(db: Warehouse, settings: Reading) -> None:
    query = f"select order_date, count(*) as rows from {db.landed('transactions')}"
    counts = db.rows(f"{query} where problem is null group by order_date")
    per_day = {day["order_date"]: day["rows"] for day in counts}
    cases = []
    if imported := per_day.keys() & set(settings.imported_days):
        days = ", ".join(f"date '{day}'" for day in imported)
        cases.append(f"when order_date in ({days}) then 'imported on that day, not bought'")
    if per_day := {day: rows for day, rows in per_day.items() if day not in imported}:
        first, last = ordinary_range(per_day)
        if (first, last) != (min(per_day), max(per_day)):
            is_stray = f"order_date not between date '{first}' and date '{last}'"
            cases.append(f"when {is_stray} then 'a stray date, far from all others'")
    if cases:
        _set_aside(db, f"case {' '.join(cases)} end", "cast(order_date as varchar)")


def finish_orders(db: Warehouse, settings: Reading, account: Account) -> None:
    if len(account.files) > 1:
        _set_aside(db, render("in_later_file"))
    _set_odd_days_aside(db, settings)
    account.close(db, db.landed("transactions"), settings)
    if db.rows(f"select 1 from {db.landed('transactions')} where problem is not null limit 1"):
        db.discard("transactions", "problem is not null")

    table = db.landed("transactions")
    if free := db.scalar(f"select count(*) from {table} where amount = 0"):
        account.notes.append(
            f"Not purchases: {counted(free, 'row')} with an amount of 0. "
            "Someone with no purchase has no score."
        )
    ids = db.rows(f"select distinct customer_id from (select customer_id from {table} limit 2000)")
    if identifiers.are_names([row["customer_id"] for row in ids]):
        account.notes.append(
            "Customers are known by name, so two people with the same name count as one. "
            "An export with ids or emails is safer."
        )
    said_in = [account.columns.get(role) for role in ("refunded", "payment_status", "status")]
    if undated_refunds(db, account):
        account.notes.append(
            f"Refunds in `{next(filter(None, said_in))}` have no date, "
            "so they count in the net amount and in customers' value, and in no feature."
        )


def undated_refunds(db: Warehouse, account: Account) -> float:
    if not account.columns.keys() & {"refunded", "payment_status", "status"}:
        return 0.0
    totals = "sum(undated_refund) as refunds, min(amount) as lowest"
    (found,) = db.rows(f"select {totals} from {db.landed('transactions')}")
    # Where refunds have rows of their own, a status only repeats them.
    is_repeat = "refunded" not in account.columns and (found["lowest"] or 0) < 0
    return 0.0 if is_repeat else float(found["refunds"] or 0)
