"""Lands an order log as `landed.transactions`."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass
from decimal import Decimal

from churn.errors import ChurnError
from churn.landing import files
from churn.landing.account import Account, record_set_aside
from churn.landing.calendar import ordinary_range
from churn.landing.cells import Cells, word
from churn.landing.columns import Layout, header_score, order_layout
from churn.landing.contacts import contact_columns, land_contacts
from churn.landing.files import Table
from churn.settings import Reading
from churn.sql import Connection, render, rows, scalar

_GUESTS = ("0", "0.0", "guest", "Guest", "GUEST", "None")
NO_AMOUNTS = "No amounts, so every row is a purchase. Name them with --column amount=HEADER."
_CAPTIONS = "('total', 'totals', 'grand total', 'sum', 'summe', 'subtotal')"


@dataclass(frozen=True)
class LandedOrders:
    account: Account
    undated_refunds: Decimal


def _layouts(tables: Sequence[Table], settings: Reading) -> list[Layout]:
    layouts = [order_layout(table, settings.columns) for table in tables]
    for table, layout in zip(tables, layouts, strict=True):
        if layout.amount_role != layouts[0].amount_role:
            raise ChurnError(
                f"{tables[0].name} and {table.name} give their amounts in different columns. "
                "Export them in one layout, or name the column with --column amount=HEADER."
            )
    return layouts


def guest_ids(roles: Collection[str], *, is_ours: bool) -> tuple[str, ...]:
    """A table in our own layout may number its customers from 0. In an export, 0 is a guest."""
    return () if is_ours and "email" not in roles else _GUESTS


def _customer_id(cells: Cells, tables: Sequence[Table]) -> str:
    is_ours = all(table.is_typed and "customer_id" in table.headers for table in tables)
    return cells.identifier("customer_id", guest_ids(cells.types, is_ours=is_ours))


def _money(cells: Cells, role: str | None, unit: float) -> dict[str, str]:
    money = {name: cells.number(name) for name in ("refunded", "discount")}
    money["amount"] = given = cells.number(role or "amount")
    if role == "total":
        for deduction in ("tax", "shipping", "tip"):
            # Exports differ on whether a refund's tax is negative; it always shrinks the total.
            size = f"coalesce(abs({cells.number(deduction)}), 0)"
            money["amount"] += f" - sign({given}) * {size}"
    quantity = cells.number("quantity", "double")
    if role == "unit_price" and "quantity" in cells.types:
        money["amount"] = f"{money['amount']} * {quantity}"
    rate = cells.exchange_rate(role) if role else None
    if unit != 1:
        rate = f"{rate or 1} * {unit}"
    scaled = {name: f"({sql}) * {rate}" if rate else sql for name, sql in money.items()}
    typed = {name: f"try_cast({sql} as decimal(18, 4))" for name, sql in scaled.items()}
    return typed | {"quantity": quantity}


def _columns(
    cells: Cells, tables: Sequence[Table], layout: Layout, role: str | None
) -> dict[str, str]:
    status = cells.mapped("status", layout.meaning_of_status, "varchar")
    is_cancelled = cells.opted_out("cancelled_at")
    first_cell = f"rtrim(lower({cells.text('customer_id')}), ':')"
    day, money = cells.day("ordered_at"), _money(cells, role, layout.unit)
    return {
        "given_id": _customer_id(cells, tables),
        "order_date": day,
        "date_text": cells.date_text("ordered_at", day, tells_apart=len(tables) > 1),
        "amount_text": cells.text(role or "amount")
        if cells.types.get(role or "") == "VARCHAR"
        else cells.if_unread(role or "amount", f"raw.{role}" if role else "null"),
        **money,
        **{name: cells.text(name) for name in ("order_id", "product_id", "category", "channel")},
        **contact_columns(cells),
        "is_void": f"coalesce({status} = 'void' or {is_cancelled}, false)",
        "is_refunded": f"{status} = 'refunded'",
        "is_return": cells.mapped("row_type", lambda text: word(text) in layout.returns),
        "is_caption": f"if({day} is null, {first_cell} in {_CAPTIONS}, false)",
    }


def _set_strays_aside(db: Connection) -> None:
    query = "select order_date, count(*) from landed.transactions group by all order by all"
    per_day = db.execute(query).fetchall()
    if per_day:
        first, last = ordinary_range(dict(per_day))
        if (first, last) != (per_day[0][0], per_day[-1][0]):
            db.execute(render("stray_dates", first=first, last=last))


def _repeats_amount(cells: Cells, layout: Layout) -> bool:
    """Whether an order's total stands on each of its lines. The first rows can rule it out."""
    if layout.amount_role in (None, "unit_price"):
        return False
    amount = cells.text(str(layout.amount_role))
    if rows(cells.db, render("repeats_amount", amount=amount, limit=50_000))[0]["differs"]:
        return False
    (found,) = rows(cells.db, render("repeats_amount", amount=amount, limit=None))
    # Under a header that does not say so, it takes more than a shop with a few prices would show.
    return not found["differs"] and found["totals"] >= (1 if layout.may_repeat_amount else 10)


def _undated_refunds(cells: Cells, layout: Layout, account: Account) -> Decimal:
    if not {"refunded", "status"} & cells.types.keys():
        return Decimal(0)
    has_column = "refunded" in cells.types
    query = render("undated_refunds", has_column=has_column, is_per_order=layout.may_repeat_amount)
    if refunds := Decimal(scalar(cells.db, query)):
        account.notes.append(
            f"Refunds in `{cells.headers['refunded' if has_column else 'status']}` have no date, "
            "so they count in the net amount and in no feature."
        )
    return refunds


def _note_statuses(cells: Cells, layout: Layout, account: Account) -> None:
    found = sorted(cells.distinct(cells.text("status"))) if "status" in cells.types else []
    if sales := [text[:30] for text in found if layout.meaning_of_status(text) != "void"]:
        account.notes.append(f"Statuses that count as sales: {', '.join(sales[:20])}.")


def land_orders(db: Connection, settings: Reading) -> LandedOrders:
    score = header_score("orders", settings.columns.values())
    with files.opened(db, settings.transactions, settings, score) as tables:
        layouts = _layouts(tables, settings)
        files.stack(db, tables, [layout.positions for layout in layouts])
    layout = layouts[0]
    headers: dict[str, str] = {}
    for table, its_layout in zip(tables, layouts, strict=True):
        headers = its_layout.headers(table) | headers
    cells = Cells(db, settings, files.described(tables), headers)
    account = Account("transactions", cells.file, source=layout.source, columns=dict(headers))
    unused = [header for header in tables[0].headers if header and header not in headers.values()]
    account.unused_columns = dict.fromkeys(unused, "not used")

    role = layout.amount_role
    has_blanks = has_amounts = False
    if role:
        cell = f"raw.{role}" if cells.is_numeric(role) else cells.text(role)
        shape = rows(db, render("amount_shape", amount=cell))[0]
        has_blanks, has_amounts = shape["has_blanks"], shape["has_amounts"]
    if not has_amounts:
        role = None
        account.notes.append(NO_AMOUNTS)
    has_orders = role is not None and "order_id" in cells.types
    repeats_amount = has_orders and _repeats_amount(cells, layout)
    if repeats_amount:
        account.notes.append("Each order's total is repeated on its lines, and counts once.")

    columns = _columns(cells, tables, layout, role)
    lines = render(
        "order_lines",
        columns=columns,
        source=cells.source(),
        has_ids="customer_id" in cells.types,
        has_emails="email" in cells.types,
        has_amounts=has_amounts,
        has_order_fields=has_orders and (has_blanks or repeats_amount),
        repeats_amount=repeats_amount,
        has_several_files=len(tables) > 1,
    )
    db.execute(lines)
    db.execute("create or replace temp view judged_lines as from order_lines")
    db.execute(render("land_transactions"))
    _set_strays_aside(db)
    account.rows_read = scalar(db, "select count(*) from landed.transactions")
    if account.rows_read < scalar(db, "select count(*) from raw"):
        record_set_aside(db, account, tables, cells, "judged_lines")

    land_contacts(db, cells, "judged_lines", newest="order_date", priority=2)
    _note_statuses(cells, layout, account)
    return LandedOrders(account, _undated_refunds(cells, layout, account))
