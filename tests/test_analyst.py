"""An analyst's own copy of the project, edited in SQL, YAML and seeds as the docs say."""

import functools
import re
import sys

import duckdb
import pytest

from helpers import (
    AS_OF,
    ROOT,
    churn,
    copy_of,
    dbt,
    edit,
    execute,
    files_of,
    one,
    query,
    risk,
    saved,
    working,
)


@pytest.fixture
def project(tmp_path):
    churn("init", tmp_path / "project")
    return tmp_path / "project"


def add_the_documented_feature(project):
    sql, yaml = re.findall(
        r"```(?:sql|yaml)\n(.*?)```", (ROOT / "docs/features.md").read_text(), re.S
    )[:2]
    (project / "dbt_project/models/features/big_order_features.sql").write_text(sql)
    (project / "dbt_project/models/features/big_order_features.yml").write_text(yaml)
    edit(
        project / "dbt_project/macros/feature_models.sql",
        "'rfm_features',",
        "'rfm_features', 'big_order_features',",
    )


def test_a_feature_added_by_the_docs_reaches_the_trained_model(project, shop, tmp_path):
    add_the_documented_feature(project)
    out = copy_of(shop, tmp_path)
    dbt("build", "-s", "big_order_features+", out=out, cwd=project)
    assert risk(out).index.equals(risk(shop).index)
    assert "big_order_share" not in one(shop, "select features from model_card")[0]
    assert "big_order_share" in one(out, "select features from model_card")[0]
    label = one(out, "select label from feature_importance where feature = 'big_order_share'")[0]
    assert label == "Share of purchases over 100"
    assert len(query(out, "from logistic_coefficients where feature = 'big_order_share'")) == 1
    assert len(query(out, f"from run_history where as_of = '{AS_OF}'")) == 1


def test_a_run_keeps_an_analysts_incremental_model_and_honours_an_edit(
    project, shop, shop_tables, tmp_path
):
    out, log = copy_of(shop, tmp_path), "{{ config(materialized='incremental') }} select budget"
    (project / "dbt_project/models/own.sql").write_text(log + " from {{ ref('settings') }}")
    models = ("run", "-s", "+own")
    dbt(*models, out=out, cwd=project, transactions=files_of(shop_tables, tmp_path)[0], budget=100)
    dbt(*models, out=out, cwd=project)
    edit(project / "dbt_project.yml", "budget: null", "budget: 200")
    said = dbt("run", "-s", "own", out=out, cwd=project, fails=True)
    assert "Setting `budget` has changed" in said
    dbt(*models, out=out, cwd=project)
    assert list(working(out, "from own").budget) == [100, 100, 200]


def test_an_analysts_models_keep_their_configs_and_outlast_a_failed_rebuild(project, tmp_path):
    out, models = tmp_path / "out", project / "dbt_project/models"
    (models / "own.sql").write_text(
        """{{ config(
            pre_hook="create table if not exists log (hook text); insert into log values ('pre')",
            post_hook="insert into log select 'post ' || n from {{ this }}",
            indexes=[{'columns': ['n']}], persist_docs={'relation': true}, tags=['own']
        ) }} select 1 as n"""
    )
    (models / "shifting.sql").write_text("{{ config(tags=['own']) }} select 1 as n")
    (models / "keyed.sql").write_text("{{ config(tags=['own']) }} select 1 as n")
    (models / "own.yml").write_text(
        """models:
        - {name: own, description: Mine}
        - name: keyed
          config: {contract: {enforced: true}}
          columns: [{name: n, data_type: integer, constraints: [{type: primary_key}]}]"""
    )
    build = functools.partial(dbt, "run", "-s", "tag:own", out=out, cwd=project)
    build()
    edit(models / "own.sql", "select 1", "select 2")
    edit(
        models / "shifting.sql", "tags=", "materialized='view', indexes=[{'columns': ['n']}], tags="
    )
    build()
    edit(models / "own.sql", "select 2", "select error('no')")
    build(fails=True)
    assert list(working(out, "from own").n) == [2]
    assert list(working(out, "from log").hook) == ["pre", "post 1", "pre", "post 2"]
    tables = working(out, "from duckdb_tables()").set_index("table_name")
    assert set(tables.index) == {"own", "keyed", "log"}
    assert (tables.comment["own"], tables.index_count["own"]) == ("Mine", 1)
    assert tables.has_primary_key["keyed"]
    assert list(working(out, "from shifting").n) == [1]


def test_a_changed_file_is_noticed_and_an_unchanged_one_is_not_read_again(shop_tables, tmp_path):
    orders, out = shop_tables["transactions"], tmp_path / "out"
    file = saved(orders.query("ordered_at <= @AS_OF"), tmp_path / "orders.parquet")
    dbt("run", "-s", "+settings", out=out, transactions=file)
    with duckdb.connect(out / "work/build.duckdb") as db:
        db.execute("update landed.transactions set channel = 'as landed'")
    for channels, as_of in ((1, AS_OF), (orders.channel.nunique(), "2025-12-31")):
        dbt("run", "-s", "+settings", out=out)
        assert str(working(out, "from settings").as_of[0].date()) == as_of
        assert working(out, "from landed.transactions").channel.nunique() == channels
        saved(orders, file)


def test_a_missing_companion_does_not_freeze_the_orders(shop_tables, tmp_path):
    orders, _, customers, *_ = files_of(shop_tables, tmp_path)
    dbt("run", "-s", "+landing", out=tmp_path / "out", transactions=orders, customers=customers)
    customers.unlink()
    saved(shop_tables["transactions"][1:], orders)
    assert "There is no file" in dbt("run", "-s", "+landing", out=tmp_path / "out", fails=True)


@pytest.mark.slow
def test_a_second_call_of_dbts_runner_takes_its_own_vars(tmp_path):
    program = (
        "import sys; from dbt.cli.main import dbtRunner\n"
        "for days in (90, 60): assert dbtRunner().invoke(['run', '-s', '+settings', '--vars', "
        "f'{{out: {sys.argv[1]}, demo_customers: 300, window_days: {days}}}', "
        "'--target-path', sys.argv[2], '--log-path', sys.argv[2]]).success"
    )
    execute(sys.executable, "-c", program, tmp_path / "out", tmp_path / "target")
    assert working(tmp_path / "out", "from settings").window_days[0] == 60


def test_a_copy_of_the_project_from_the_first_release_gets_the_upgrade_step(project, tmp_path):
    edit(project / "profiles.yml", ", config: {project_version: 2}", "")
    assert "run `churn init NEW_FOLDER`" in dbt(
        "build", out=tmp_path / "o", cwd=project, fails=True
    )


def test_a_stored_model_notices_a_change_in_a_macro_a_model_or_a_var_behind_its_features(
    project, shop, tmp_path
):
    out, seen = copy_of(shop, tmp_path), []

    def checksum():
        dbt("run", "-s", "feature_catalog", out=out, cwd=project)
        seen.append(working(out, "from feature_catalog where position = 1").upstream_checksum[0])

    days = project / "dbt_project/models/timeline/purchase_days.sql"
    edit(days, "with days", "-- Only a comment\nwith  days")
    checksum()
    edit(days, "count(*)", "{{ var('factor', 1) }} * count(*)")
    checksum()
    edit(project / "dbt_project.yml", "vars:\n", "vars:\n  factor: 2\n")
    checksum()
    edit(project / "dbt_project/macros/time.sql", "<= snapshots.cutoff", "< snapshots.cutoff")
    checksum()
    assert seen[0] == working(shop, "from trained_features where position = 1").upstream_checksum[0]
    assert len(set(seen)) == 4
    said = dbt("run", "-s", "scores", out=out, cwd=project, fails=True)
    assert "or something that they read has" in said


@pytest.mark.parametrize(
    ("seed", "old", "new", "message"),
    [
        (
            "risk_tiers",
            "standard,Medium,0.4,",
            "standard,Medium,0.45,",
            "leaves a gap from 0.4 to 0.45",
        ),
        pytest.param(
            "risk_tiers",
            "standard,High,0.7,",
            "standard,High,60%,",
            "overlaps another",
            marks=pytest.mark.slow,
        ),
        pytest.param(
            "interventions",
            "10%,3%",
            "10%,3",
            "`Offer` needs a save_rate",
            marks=pytest.mark.slow,
        ),
    ],
)
def test_a_slip_in_a_seed_stops_the_build_and_keeps_the_results(
    project, shop, tmp_path, seed, old, new, message
):
    edit(project / f"seeds/{seed}.csv", old, new)
    out = copy_of(shop, tmp_path)
    assert message in dbt("build", "-s", f"{seed}+", out=out, cwd=project, fails=True)
    assert risk(out).equals(risk(shop))


@pytest.mark.slow
def test_a_feature_model_missing_from_the_list_is_named(project, shop, tmp_path):
    (project / "dbt_project/models/features/extra.sql").write_text("select 1 as snapshot_id")
    said = dbt(
        "build", "-s", "feature_catalog", out=copy_of(shop, tmp_path), cwd=project, fails=True
    )
    assert "Add 'extra' to the list in dbt_project/macros/feature_models.sql" in said


@pytest.mark.slow
def test_settings_pick_another_window_tier_scheme_budget_and_class_weights(shop_tables, tmp_path):
    orders, out = files_of(shop_tables, tmp_path)[0], tmp_path / "out"
    settings = {
        "window_days": 90,
        "tier_scheme": "three_tier",
        "budget": 500,
        "action_scheme": "textbook",
        "class_weights": True,
    }
    dbt("build", out=out, transactions=orders, tree={"criterion": "entropy"}, **settings)
    customers = risk(out)
    assert set(customers.risk_tier) <= {"High", "Medium", "Low", "Churned"}
    assert customers.query("risk_tier == 'Low'").churn_probability.max() == pytest.approx(
        0.3, abs=0.02
    )
    assert ((customers.as_of - customers.last_purchase_date).dt.days >= 90).equals(
        customers.risk_tier == "Churned"
    )
    assert 495 <= one(out, "select contact_cost from run_summary")[0] <= 500
    board = query(out, "from leaderboard where model_name not in ('mbg_nbd', 'recency')")
    # Weights left uncorrected would put these near one half.
    assert (board.predicted_churn_rate - board.actual_churn_rate).abs().max() < 0.12
