"""An order log that is really billing: most repeat customers pay every month, quarter or year.

Read as orders, a yearly payer would look gone. So each payment becomes a period of a subscription.
"""

from churn.ingest.account import Account
from churn.ingest.plausibility import one_in
from churn.settings import MONTH_DAYS, Reading
from churn.warehouse import Warehouse
from churn.warehouse.sql import render

_REGULAR_SHARE, _FEWEST_PAYERS = 0.8, 30


def are_bills(db: Warehouse, settings: Reading, account: Account) -> bool:
    table = db.landed("transactions")
    query = render(
        "regular_payers", table=table, as_of=settings.as_of, one_in=one_in(account.rows_read)
    )
    (found,) = db.rows(query)
    return bool(found["payers"] >= _FEWEST_PAYERS and found["regular_share"] >= _REGULAR_SHARE)


def as_subscriptions(db: Warehouse, settings: Reading, account: Account) -> None:
    table = db.landed("transactions")
    refunds = db.scalar(f"select count(*) from {table} where not is_purchase")
    context = {"as_of": settings.as_of, "carried": account.carried, "month_days": MONTH_DAYS}
    db.land("transactions", render("bills", table=table, **context))
    account.kind = "subscriptions"
    account.columns.pop("channel", None)
    account.notes.append(
        "Most customers pay at fixed intervals, so each payment is read as a period of a "
        "subscription. To read them as orders, use --set kind=orders."
    )
    if refunds:
        account.notes.append(
            f"Not used: {refunds:,} refunds and free rows, which pay for no period."
        )
