"""Nothing after a cutoff, and nothing about the order of the rows, reaches its results."""

import os

import pandas as pd
from pandas.testing import assert_frame_equal

from helpers import AS_OF, churn, files_of, one, query, risk, working

FEATURES = """
    select * exclude (snapshot_id, customer_key, earlier_purchase_days)
    from features where cutoff_date = '{}' order by customer_id
"""
PREDICTIONS = """
    select customer_id, model_name, probability
    from predictions join snapshots using (snapshot_id)
    order by all
"""


def test_rows_after_a_cutoff_change_none_of_its_features_or_predictions(
    shop, shop_tables, tmp_path
):
    cutoff = one(shop, "select backtest_date from run_summary")[0]
    days = {"transactions": "ordered_at", "events": "occurred_at", "customers": "valid_from"}
    changed = {}
    for role, table in shop_tables.items():
        is_later = table[days[role]] > cutoff
        later = table[is_later].sample(frac=0.6, random_state=0)
        if role == "transactions":
            newcomers = later.head(500).assign(customer_id=lambda rows: "A" + rows.customer_id)
            later = pd.concat([later.assign(amount=later.amount * 3, category="new"), newcomers])
        changed[role] = pd.concat([table[~is_later], later])
    out = tmp_path / "out"
    churn("run", *files_of(changed, tmp_path), "--as-of", AS_OF, "--out", out)

    for sql in (FEATURES.format(cutoff.date()), PREDICTIONS):
        assert len(working(shop, sql)) > 500
        assert_frame_equal(working(out, sql), working(shop, sql), check_exact=True)
    assert not query(out, "from leaderboard").equals(query(shop, "from leaderboard"))


def test_row_order_later_rows_memory_the_network_and_the_folders_name_change_nothing(
    shop, shop_tables, tmp_path
):
    shuffled = {role: table.sample(frac=1, random_state=1) for role, table in shop_tables.items()}
    shuffled["transactions"] = shuffled["transactions"].query("ordered_at <= @AS_OF")
    (tmp_path / "sitecustomize.py").write_text(
        "import os, sys\n"
        "reaching = ('socket.connect', 'socket.getaddrinfo')\n"
        "sys.addaudithook(lambda event, _: event in reaching and os._exit(9))\n"
    )
    out, offline = (
        tmp_path / 'l\'été "2" {{ 1 }} [x] #%',
        os.environ | {"PYTHONPATH": str(tmp_path)},
    )
    options = ("--out", out, "--set", "memory_limit=200MB")
    churn("run", *files_of(shuffled, tmp_path), *options, env=offline)
    assert_frame_equal(risk(out), risk(shop), check_exact=True)


def test_an_attribute_is_a_feature_as_it_stood_at_the_cutoff(shop, shop_tables):
    cutoff = one(shop, "select backtest_date from run_summary")[0]
    profiles = shop_tables["customers"].sort_values("valid_from")
    then = profiles[profiles.valid_from <= cutoff].groupby("customer_id").loyalty_tier.last()
    features = working(shop, FEATURES.format(cutoff.date())).set_index("customer_id")
    assert features.attr_loyalty_tier.to_dict() == then[features.index].to_dict()
    assert (then != profiles.groupby("customer_id").loyalty_tier.last()[then.index]).any()
