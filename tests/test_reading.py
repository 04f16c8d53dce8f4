"""Files as people save them, through `churn check`."""

import gzip
import os
from datetime import date, timedelta
from decimal import Decimal

import duckdb
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from churn.ingest.amounts import read_numbers
from churn.ingest.dates import read_dates
from helpers import check, churn, refusal

CLEAN = (
    "customer_id,ordered_at,amount\n007,2024-01-13,1200.50\n7,2024-02-01,20\n007,2024-03-05,-10\n"
)
FACTS = {
    "customers": 2,
    "purchase_days": 2,
    "first_day": "2024-01-13",
    "last_day": "2024-02-01",
    "net_amount": 1210.5,
}


def facts(*arguments):
    found = check(*arguments)
    return {name: found[name] for name in FACTS}


SAME_ORDERS = {
    "clean": CLEAN,
    "windows": "\ufeff" + CLEAN.replace("\n", "\r\n"),
    "tabs and other headers": CLEAN.replace(
        "customer_id,ordered_at", " Customer ID ,ORDER-DATE"
    ).replace(",", "\t"),
    "title and totals": f"Sales report\n\n{CLEAN}Total,,1210.50\n",
    "german": "Kundennummer;Datum;Betrag\n007;13.01.2024;1.200,50 €\n7;01.02.2024;20,00 €\n007;05.03.2024;-10,00 €\n",
    "american": 'Customer,Date,Amount\n007,1/13/24 9:05 PM,"$1,200.50"\n7,2/1/24 1:00 AM,$20\n007,3/5/24,($10.00)\n',
    "offsets": CLEAN.replace("01-13", "01-13T23:30:00-08:00").replace(
        "02-01", "02-01 00:10:00 +1300"
    ),
    "price times quantity": "customer,date,price,qty\n007,2024-01-13,600.25,2\n7,2024-02-01,5,4\n007,2024-03-05,10,-1\n",
    "tax and shipping": "customer,date,total,tax,shipping\n007,2024-01-13,1305.50,100,5\n7,2024-02-01,22,2,\n007,2024-03-05,-11,1,\n",
    "failed orders": "customer,date,amount,status\n007,2024-01-13,1200.5,paid\n7,2024-02-01,20,paid\n7,2024-03-05,-10,\n8,2024-04-01,9,Failed\n",
    "guests": "customer id,email,date,amount\n0,A@x.com,2024-01-13,1200.5\n7,b@x.com,2024-02-01,20\n,a@X.com,2024-03-05,-10\n0,,2024-03-06,99\n",
    "statuses in words": "customer,date,amount (USD),status\n007,2024-01-13,1200.5,Partially refunded\n7,2024-02-01,10,paid\n7,2024-02-01,5,Refunded\n8,2024-04-01,9,Payment Failed\n8,2024-04-02,9,wc-cancelled\n",
    "a refund with its tax": "customer,date,subtotal,refunded amount\n007,2024-01-13,1210.5,0\n7,2024-02-01,100,118\n",
    "stray dates": CLEAN + "9,1900-01-01,5\n9,2099-12-31,5\n",
    "undated refunds": "customer,date,amount,refunded amount\n007,2024-01-13,1200.5,10\n7,2024-02-01,20,0\n",
    "total repeated on lines": "order id,customer,date,order total\n1,007,2024-01-13,1200.5\n1,007,2024-01-13,1200.5\n2,7,2024-02-01,10\n",
    "shopify": "Name,Email,Financial Status,Created at,Subtotal,Total,Lineitem quantity\n"
    "#1,a@x.com,paid,2024-01-13 23:00:00 -0500,1200.50,1300,1\n#1,a@x.com,,2024-01-13 23:00:00 -0500,,,2\n"
    "#2,b@x.com,paid,2024-02-01 10:00:00 -0500,10,15,1\n#3,c@x.com,voided,2024-03-01 10:00:00 -0500,5,5,1\n",
    "magento": "ID,Purchase Date,Grand Total (Base),Customer Email,Status,Subtotal\n"
    '1,"Jan 13, 2024 9:05:00 PM","$1,300.00",a@x.com,Complete,"$1,200.50"\n'
    '2,"Feb 1, 2024 1:00:00 AM",$15.00,b@x.com,Processing,$10.00\n3,"Mar 1, 2024 1:00:00 AM",$5.00,c@x.com,Canceled,$5.00\n',
}


@pytest.mark.parametrize("name", SAME_ORDERS)
def test_the_same_orders_read_alike_however_they_are_written(file, name):
    assert facts(file(SAME_ORDERS[name])) == FACTS


def test_every_format_reads_alike(file, tmp_path):
    orders = pd.read_csv(file(CLEAN), dtype={"customer_id": str}, parse_dates=["ordered_at"])
    orders.to_parquet(tmp_path / "a.parquet")
    orders.to_excel(tmp_path / "a.xlsx", index=False, startrow=2)
    orders.to_json(tmp_path / "a.jsonl", orient="records", lines=True, date_format="iso")
    with duckdb.connect(tmp_path / "a.duckdb") as db:
        db.from_df(orders).create("sales")
        db.execute("create table other (a integer)")
    file(gzip.compress(CLEAN.encode()), "a.csv.gz")
    for name in ("a.parquet", "a.xlsx", "a.jsonl", "a.csv.gz"):
        assert facts(tmp_path / name) == FACTS, name
    assert facts(tmp_path / "a.duckdb", "--table", "sales") == FACTS
    assert facts(file(CLEAN.encode("utf-16")), "--set", "encoding=utf-16") == FACTS


def test_an_order_in_two_monthly_exports_counts_once(file, tmp_path):
    header, first, second, third = CLEAN.splitlines(keepends=True)
    file(header + first + second, "january.csv")
    file(header + second + third, "february.csv")
    assert facts(tmp_path) == FACTS


def test_a_day_is_the_same_in_any_time_zone_of_the_host(file):
    far_east = os.environ | {"TZ": "Pacific/Kiritimati"}
    said = churn("check", file(SAME_ORDERS["offsets"]), env=far_east)
    assert "from 2024-01-13 to 2024-02-01" in said


def test_a_pipe_is_read_whole():
    lines = "".join(f"c{at},2024-01-13,1\n" for at in range(20_000))
    said = churn("check", "/dev/stdin", input=f"customer,date,amount\n{lines}")
    assert "Net amount: 20,000.00" in said


def test_a_terminal_without_the_files_letters_gets_no_traceback(file):
    ascii_only = os.environ | {"PYTHONIOENCODING": "ascii"}
    assert "2 customers" in churn("check", file(CLEAN, "注文.csv"), env=ascii_only)


def test_names_with_quotes_and_braces_stay_text(file):
    path = file(CLEAN.replace("customer_id", '"it\'s ""{{ id }}"""'), "l'été {{ x }} [1].csv")
    assert facts(path, "--column", 'customer_id=it\'s "{{ id }}"') == FACTS


@pytest.mark.parametrize(
    ("text", "options", "message"),
    [
        ("", [], "orders.csv is empty"),
        ("who,date\na,2024-01-01\n", [], "no column for customer_id. Name it with --column"),
        (
            "customer,order date,invoice date\na,2024-01-01,2024-01-02\n",
            [],
            "could be `order date` or `invoice date`",
        ),
        ("customer,date\na,01/02/2024\nb,03/04/2024\n", [], "--set date_order=dmy"),
        (
            "customer,date\na,soon\nb,later\n",
            [],
            "no readable date in `date`, first in row 2: 'soon'",
        ),
        ("customer,date,amount\na,2024-01-01,1.234\n", [], "could be thousands or decimals"),
        ("customer,date,amount\na,2024-01-01,$5\nb,2024-01-02,€5\n", [], "cannot be added up"),
        ("customer,date\nRen\xe9,2024-01-01\n".encode("cp1252"), [], "--set encoding=cp1252"),
        ("customer,date" + ",x" * 2000 + "\na,2024-01-01\n", [], "over 2,000 columns"),
        pytest.param(
            "customer,date\n" + "a" * 2_100_000 + ",2024-01-01\n", [], "over 2 MB", id="long"
        ),
        (CLEAN, ["--set", "window_days=10"], "`window_days` is 10"),
        (CLEAN, ["--set", "windw_days=90"], "Did you mean `window_days`?"),
        (CLEAN, ["--as-of", "2024-02-30"], "write a real day"),
    ],
    ids=lambda value: str(value)[:30],
)
def test_what_cannot_be_settled_gets_a_message_with_the_remedy(file, text, options, message):
    assert message in refusal(file(text), *options)


def test_one_mistyped_future_date_is_not_the_as_of(file):
    lines = [f"{at % 50},{date(2024, 1, 1) + timedelta(at // 2)}" for at in range(600)]
    orders = file("\n".join(["customer,date", *lines, "7,2025-01-15"]))
    assert check(orders)["last_day"] == "2024-10-26"


def test_a_total_on_every_line_counts_once_under_any_header(file):
    lines = [f"{order},a,2024-01-13,{10 + order}" for order in range(20) for _ in range(2)]
    assert check(file("\n".join(["order id,customer,date,amount", *lines])))["net_amount"] == 390


def test_nested_json_and_stripes_cents(file):
    order = '{"customer": {"id": 7, "email": "a@x.com"}, "created_at": "2024-01-13", "total_price": "5"}'
    assert check(file(order, "a.jsonl"))["inputs"][0]["columns"]["customer_id"] == "customer.id"
    charge = '{"object": "charge", "livemode": true, "customer": "cus_1", "created": 1705150000, "amount": 1250}'
    assert check(file(charge, "b.jsonl"))["net_amount"] == 12.5


def test_several_currencies_add_up_at_the_given_rates(file):
    orders = file("customer,date,amount,currency\na,2024-01-01,5,USD\nb,2024-01-02,10,eur\n")
    assert check(orders, "--set", "currency_rates={USD: 1, EUR: 1.5}")["net_amount"] == 20


def test_check_says_why_a_run_would_stop(file):
    assert "too little history" in check(file(CLEAN))["obstacle"]
    assert "everyone would look gone" in check(file(CLEAN), "--as-of", "2025-01-01")["obstacle"]


def test_an_undated_attribute_is_a_feature_only_when_declared_fixed(file):
    files = [
        file(CLEAN),
        "--customers",
        file("id,Country,Total spent\n007,UK,9\n7,FR,8\n", "c.csv"),
    ]
    assert set(check(*files)["inputs"][1]["unused_columns"]) == {"Country", "Total spent"}
    declared = check(*files, "--set", "fixed_attributes=[country]")
    assert set(declared["inputs"][1]["unused_columns"]) == {"Total spent"}


@settings(derandomize=True, max_examples=60, deadline=None)
@given(
    st.dates(date(1995, 1, 1), date(2035, 1, 1)),
    st.sampled_from(
        [
            "%Y-%m-%d",
            "%d/%m/%Y",
            "%m/%d/%Y",
            "%d.%m.%y",
            "%m/%d/%y",
            "%d %b %Y",
            "%B %d, %Y",
            "%Y%m%d",
        ]
    ),
)
def test_any_months_of_dates_read_back_as_written(first, layout):
    days = {(day := first + timedelta(step)).strftime(layout): day for step in range(0, 120, 3)}
    assert read_dates(days, None, "") == days


@settings(derandomize=True, max_examples=150, deadline=None)
@given(
    st.lists(st.integers(-(10**10), 10**10), min_size=1, max_size=6),
    st.sampled_from([",.", ".,", " ,", "'."]),
    st.sampled_from([("{}", "-{}"), ("${}", "(${})"), ("{} €", "-{} €"), ("EUR {}", "EUR {}-")]),
)
def test_any_amounts_read_back_as_written(cents, marks, layouts):
    def written(amount):
        digits = f"{abs(amount):,.2f}".translate(str.maketrans(",.", marks))
        return layouts[amount < 0].format(digits)

    amounts = {written(Decimal(whole) / 100): Decimal(whole) / 100 for whole in cents}
    assert {text: read.value for text, read in read_numbers(amounts, None, "").items()} == amounts


def test_every_event_that_is_not_used_whole_is_accounted_for(tmp_path):
    (tmp_path / "orders.csv").write_text(CLEAN)
    (tmp_path / "events.csv").write_text(
        "customer_id,occurred_at,event_type,value\n7,2024-02-02,points_earned,abc\n"
        "7,2024-02-03,points_earned,5\n7,2024-02-04,,\n8,2024-02-02,session,\n"
    )
    said = churn("check", tmp_path / "orders.csv", "--events", tmp_path / "events.csv")
    for line in (
        "events.csv: 4 rows",
        "1 row: no event type",
        "1 row of people with no order",
        "such as 'abc'",
    ):
        assert line in said


def test_free_orders_are_said_to_be_no_purchases(file):
    free = file("customer_id,ordered_at,amount\n7,2024-02-02,5\n8,2024-02-03,0\n7,2024-02-04,-5\n")
    assert "Not purchases: 1 row with an amount of 0" in churn("check", free)
