"""The package in somebody else's project, tests/fixtures/host, under dbt's ordinary commands."""

import json
import re
import shutil
from graphlib import TopologicalSorter

import duckdb
import pandas as pd
import pytest
from pandas.testing import assert_frame_equal

from churn.cli.project import copy_to
from churn.simulator import SubscriptionBusiness
from helpers import (
    AS_OF,
    ROOT,
    churn,
    command,
    compared,
    contents,
    edit,
    query,
    risk,
    saved,
    simulated,
)

LATER = "2025-09-30"
RISK = "from {}_churn.customer_risk order by customer_id"


def dbt(host, *arguments, fails=False):
    return command("dbt", *arguments, cwd=host, fails=fails)


def table(host, sql):
    return query(host, sql, "shop.duckdb")


def history(host, target="prod"):
    return sorted(path.stem for path in host.glob(f"churn_results/{target}/history/runs/*.json"))


def load(host, **tables):
    with duckdb.connect(host / "shop.duckdb") as db:
        for name, rows in tables.items():
            db.register("given", rows)
            db.execute(f"create or replace table {name} as from given")


def add_settings(host, text):
    path = host / "dbt_project.yml"
    path.write_text(path.read_text() + "".join(f"    {line}\n" for line in text.splitlines()))


@pytest.fixture(scope="module")
def orders():
    rows = simulated(600)["transactions"]
    buyers = rows.customer_id.str[1:].astype("int32") + 1
    return pd.DataFrame({"buyer": buyers, "placed_at": rows.ordered_at, "net": rows.amount})


def installed(folder, orders):
    host = shutil.copytree(ROOT / "tests/fixtures/host", folder / "out")
    copy_to(folder / "package")
    (host / "packages.yml").write_text(json.dumps({"packages": [{"local": f"{folder}/package"}]}))
    load(host, orders=orders.query("placed_at <= @AS_OF"))
    dbt(host, "deps")
    return host


@pytest.fixture(scope="module")
def built(once, orders):
    return once("host", lambda folder: dbt(installed(folder, orders), "build"))


@pytest.fixture
def host(built, tmp_path):
    return shutil.copytree(built, tmp_path / "host", symlinks=True)


def test_the_host_gets_what_churn_run_gives_with_ids_of_its_own_type(built, orders, tmp_path):
    file = saved(orders.query("placed_at <= @AS_OF"), tmp_path / "orders.parquet")
    roles = ("customer_id=buyer", "ordered_at=placed_at", "amount=net")
    churn("run", file, *(f"--column={role}" for role in roles), "--out", tmp_path / "out")
    ours, alone = table(built, RISK.format("analytics")), risk(tmp_path / "out").reset_index()
    alone = alone.astype({"customer_id": "int32"}).sort_values("customer_id", ignore_index=True)
    assert_frame_equal(ours, alone, check_exact=True)
    assert len(table(built, "from analytics.features")) == len(ours)
    ids = "from information_schema.columns where column_name = 'customer_id'"
    assert set(query(built / "churn_results/prod", ids).data_type) == {"INTEGER"}


def test_the_package_keeps_to_its_schemas_and_to_the_hosts_folder(built, tmp_path):
    tables = table(built, "from information_schema.tables").groupby("table_schema").table_name
    assert set(tables.groups) == {"main", "analytics", "analytics_churn", "analytics_churn_landed"}
    hosts = {"fct_orders", "stg_customers", "features", "interventions"}
    assert set(tables.get_group("analytics")) == hosts
    copy_to(tmp_path / "package")
    installed, fresh = (
        {path.relative_to(folder) for path in folder.rglob("*")}
        for folder in (built.parent / "package", tmp_path / "package")
    )
    assert installed == fresh
    assert (built / "churn_results/prod/report.html").exists()


def test_the_scores_descend_from_the_hosts_orders_and_from_nothing_else_of_theirs(built):
    parents = json.loads((built / "target/manifest.json").read_text())["parent_map"]
    ours = (parent for id_ in parents if ".churn." in id_ for parent in parents[id_])
    assert {parent for parent in ours if ".shop." in parent} == {"model.shop.fct_orders"}
    ancestors, waiting = set(), ["model.churn.customer_risk"]
    while waiting:
        waiting += set(parents[waiting[0]]) - ancestors
        ancestors |= set(parents[waiting.pop(0)])
    assert {"source.shop.landed.orders", "source.churn.churn_history.campaigns"} <= ancestors


def test_the_commands_that_read_results_work_in_the_host(host):
    buyer = table(host, "from analytics_churn.contact_list order by contact_rank").customer_id[0]
    assert risk(host / "churn_results/prod").reason_1[buyer] in churn("explain", buyer, cwd=host)
    said = churn("health", cwd=host)
    assert said.startswith("fine")
    assert f"The scores are of {AS_OF}" in said
    assert "dbt build --target dev" in churn("health", "--target", "dev", cwd=host, fails=True)
    assert "use `dbt build`" in churn("backfill", cwd=host, fails=True)
    churn("campaign", "summer", cwd=host)
    said = dbt(host, "run", "-s", "recorded", fails=True)
    assert "A campaign has started since" in said
    churn("forget", buyer, cwd=host)
    assert buyer not in risk(host / "churn_results/prod").index


@pytest.mark.slow
def test_compile_docs_and_empty_read_no_data_and_then_seed_run_and_retry_work(
    built, orders, tmp_path
):
    host = installed(tmp_path, orders)
    dbt(host, "docs", "generate")
    dbt(host, "build", "--empty")
    dbt(host, "compile")
    assert table(host, RISK.format("analytics")).empty
    assert not (host / "churn_results").exists()

    dbt(host, "seed")
    edit(host / "dbt_project.yml", "amount: net", "amount: gross")
    assert "has no column `gross`, named by `columns`" in dbt(
        host, "run", "--full-refresh", fails=True
    )
    edit(host / "models/fct_orders.sql", "select *", "select *, net as gross")
    dbt(host, "run", "-s", "fct_orders", "--full-refresh", "--no-write-json")
    dbt(host, "retry")
    assert table(host, RISK.format("analytics")).equals(table(built, RISK.format("analytics")))


@pytest.mark.slow
def test_one_process_per_model_scores_changed_data_with_the_stored_model(host, orders):
    load(host, orders=orders.query("placed_at <= @LATER"))
    add_settings(host, "train: false")
    parents = json.loads((host / "target/manifest.json").read_text())["parent_map"]
    for id_ in TopologicalSorter(parents).static_order():
        kind, package, name = id_.split(".")[:3]
        if kind == "model":
            dbt(host, "run", "-s", f"{name},package:{package}", "--no-write-json")
    run = query(host / "churn_results/prod", "from run_summary").iloc[0]
    assert (str(run.as_of.date()), str(run.trained_on.date())) == (LATER, AS_OF)
    buyers = orders.query("placed_at <= @LATER and net > 0").buyer.nunique()
    assert len(table(host, "from analytics.features")) == buyers == run.customers
    assert history(host) == [AS_OF, LATER]


@pytest.mark.slow
def test_dev_can_defer_to_prod_and_never_touches_its_results(host):
    shutil.copytree(host / "target", host / "state")
    files = [path for path in host.glob("churn_results/prod/**/*.*") if path.is_file()]
    before = [path.stat().st_mtime_ns for path in files]
    deferred = ("--target", "dev", "--defer", "--state", "state")
    dbt(host, "build", "-s", "customer_risk_plan+", "--exclude", "audit_checks", *deferred)
    assert table(host, RISK.format("dev")).equals(table(host, RISK.format("analytics")))
    assert history(host, "dev") == []

    add_settings(host, "window_days: 90")
    dbt(host, "build", "--exclude", "fct_orders", *deferred)
    assert history(host, "dev") == [AS_OF]
    assert table(host, "from dev_churn.run_summary").window_days[0] == 90
    assert before == [path.stat().st_mtime_ns for path in files]


def test_out_may_come_from_the_environment(host, tmp_path):
    add_settings(host, """out: "{{ env_var('SHOP_RESULTS') }}" """)
    shutil.move(host / "churn_results", tmp_path / "kept")
    there = {"cwd": host, "also_in_env": {"SHOP_RESULTS": str(tmp_path / "kept")}}
    command("dbt", "run", "-s", "given_settings", "landing", **there)
    folder = table(host, "from analytics_churn.landing").folder[0]
    assert (host / folder).resolve() == tmp_path / "kept/prod"
    assert churn("health", **there).startswith("fine")
    assert "environment variable SHOP_RESULTS" in churn("health", cwd=host, fails=True)


def test_a_var_that_dbt_would_misplace_is_refused(host):
    said = dbt(host, "run", "--vars", "{churn: {feature_models: [features]}}", fails=True)
    assert "`feature_models` under `churn:` in --vars" in said
    edit(host / "dbt_project.yml", "  churn:", "  actions_table: main.orders\n  churn:")
    assert "add `actions_table: null`" in dbt(host, "run", "-s", "+landing", fails=True)
    add_settings(host, "actions_table: null")
    dbt(host, "run", "-s", "+landing", "assumed_actions")


def test_a_host_that_lets_packages_override_materializations_still_builds(host):
    flag = "require_explicit_package_overrides_for_builtin_materializations: false"
    edit(host / "dbt_project.yml", "flags:", f"flags:\n  {flag}")
    (host / "models/kept.sql").write_text("{{ config(materialized='table') }} select 1 as n")
    dbt(host, "run", "-s", "kept", "+landing", "stg_customers")
    assert list(table(host, "from analytics.kept").n) == [1]


def add_the_documented_feature(host, tickets):
    page = (ROOT / "docs/host.md").read_text()
    for name, sql in re.findall(r"```sql\n-- (models/\w+\.sql)\n(.*?)```", page, re.S):
        (host / name).write_text(sql)
    (host / "models/stg_tickets.sql").write_text("from main.tickets")
    load(host, tickets=tickets)
    add_settings(host, "feature_models: [ticket_features]")


@pytest.mark.slow
def test_a_host_adds_a_feature_leaves_some_out_and_brings_its_tiers_and_actions(host, orders):
    add_the_documented_feature(host, orders.iloc[::7].rename(columns={"placed_at": "opened_at"}))
    (host / "seeds/bands.csv").write_text(
        "scheme,tier,lower_bound,upper_bound,includes,action\n"
        "standard,Red,0.5,1,lower,Call\nstandard,Green,0,0.5,lower,\n"
    )
    (host / "models/offers.sql").write_text(
        "select 'Voucher' as action, 2 as cost, 0.2 as save_rate, 50 as capacity"
    )
    add_settings(
        host,
        """excluded_features: [spend_365d, basket_features]
tiers_table: "{{ ref('bands') }}"
actions_table: "{{ ref('offers') }}" """,
    )
    dbt(host, "build")
    features = set(table(host, "from analytics_churn.model_card").features[0].split(", "))
    assert "tickets_90d" in features
    assert not features & {"spend_365d", "return_rate"}
    customers = table(host, RISK.format("analytics"))
    assert set(customers.risk_tier) == {"Red", "Green", "Churned"}
    assert customers.recommended_action.value_counts().to_dict() == {"Voucher": 50}


@pytest.mark.parametrize(
    "orders_as", ["{{ ref('churn', 'stg_transactions') }}", "analytics_churn.stg_transactions"]
)
def test_a_feature_that_reads_past_its_cutoff_is_refused_by_name(host, orders_as):
    (host / "models/leaky.sql").write_text(
        "select snapshot_id, count(*) as all_lines "
        f"from {{{{ ref('churn', 'purchase_history') }}}} cross join {orders_as} "
        "where false group by snapshot_id"
    )
    add_settings(host, "feature_models: [leaky]")
    said = dbt(host, "run", "-s", "leaky+", fails=True)
    assert "The feature model `leaky` reads `stg_transactions`" in said
    assert history(host) == [AS_OF]


@pytest.mark.slow
def test_a_backtest_too_good_to_be_true_is_refused_and_the_last_scores_stay(host, built, orders):
    """Each purchase has a ticket dated 180 days before it."""
    tickets = orders.assign(opened_at=orders.placed_at - pd.Timedelta(days=180))
    add_the_documented_feature(host, tickets)
    edit(host / "models/ticket_features.sql", "90 ", "180 ")
    said = dbt(
        host, "build", "-s", "+ticket_features", "+backtest_check", "customer_risk", fails=True
    )
    assert re.search(r"too good to be true.* `tickets_90d` probably", said)
    assert table(host, RISK.format("analytics")).equals(table(built, RISK.format("analytics")))


@pytest.mark.slow
def test_a_host_names_its_subscriptions_instead(host):
    rows = SubscriptionBusiness(1500, seed=2).play(with_events=False)["transactions"]
    load(host, billing=rows)
    (host / "models/plans.sql").write_text("from main.billing")
    text = (host / "dbt_project.yml").read_text().partition("transactions_table")[0]
    (host / "dbt_project.yml").write_text(text + """subscriptions_table: "{{ ref('plans') }}" """)
    shutil.rmtree(host / "churn_results")
    dbt(host, "run", "-s", "+customer_risk")
    assert table(host, RISK.format("analytics")).mrr_at_risk.sum() > 0


@pytest.mark.slow
def test_compare_in_a_host_builds_a_new_feature_and_changes_nothing(host, orders):
    add_the_documented_feature(host, orders.iloc[::7].rename(columns={"placed_at": "opened_at"}))
    before = contents(host / "churn_results"), (host / "shop.duckdb").read_bytes()
    found = compared(cwd=host)
    assert found["changes"]["features_added"] == ["tickets_90d"]
    assert "Did you mean" in churn("compare", "--set", "windw_days=90", cwd=host, fails=True)
    assert found["differences"][0]["difference"] != 0
    assert (contents(host / "churn_results"), (host / "shop.duckdb").read_bytes()) == before
