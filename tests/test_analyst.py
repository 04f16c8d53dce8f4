"""An analyst's own copy of the project, edited in SQL, YAML and seeds as the docs say."""

import re
import sys

import pytest

from helpers import AS_OF, ROOT, churn, copy_of, dbt, execute, files_of, one, query, risk, working


@pytest.fixture
def project(tmp_path):
    churn("init", tmp_path / "project")
    return tmp_path / "project"


def edit(path, old, new):
    assert old in path.read_text()
    path.write_text(path.read_text().replace(old, new, 1))


def add_the_documented_feature(project):
    sql, yaml = re.findall(
        r"```(?:sql|yaml)\n(.*?)```", (ROOT / "docs/features.md").read_text(), re.S
    )
    (project / "dbt_project/models/features/big_order_features.sql").write_text(sql)
    (project / "dbt_project/models/features/big_order_features.yml").write_text(yaml)
    edit(
        project / "dbt_project/macros/feature_models.sql",
        "'rfm_features',",
        "'rfm_features', 'big_order_features',",
    )


def test_a_feature_added_by_the_docs_reaches_the_trained_model(
    project, shop, shop_tables, tmp_path
):
    add_the_documented_feature(project)
    out, files = copy_of(shop, tmp_path), files_of(shop_tables, tmp_path)
    said = churn("score", *files, "--out", out, cwd=project, fails=True)
    assert "features have changed" in said
    assert "big_order_share" in said

    churn("run", *files, "--out", out, cwd=project)
    assert "big_order_share" in one(out, "select features from model_card")[0]
    label = one(out, "select label from feature_importance where feature = 'big_order_share'")[0]
    assert label == "Share of purchases over 100"
    assert len(query(out, "from logistic_coefficients where feature = 'big_order_share'")) == 1
    assert len(query(out, f"from run_history where as_of = '{AS_OF}'")) == 1


def test_own_models_rebuild_with_their_hooks_and_outlast_a_failure(project, shop, tmp_path):
    out, models = copy_of(shop, tmp_path), project / "dbt_project/models"
    hook = "post_hook='insert into {{ this }} values (2)'"
    (models / "own_sql.sql").write_text("{{ config(" + hook + ") }} select 1 as n")
    (models / "own_python.py").write_text(
        "def model(dbt, session):\n    return dbt.ref('own_sql').to_arrow_table()\n"
    )

    def built(**options):
        dbt("run", "-s", "own_sql+", out=out, cwd=project, **options)
        return sorted(working(out, "from own_python").n)

    assert built() == [1, 2]
    edit(models / "own_sql.sql", "select 1", "select 3")
    assert built() == [2, 3]
    edit(models / "own_python.py", "to_arrow_table", "misspelt")
    assert built(fails=True) == [2, 3]


def test_a_plain_build_after_a_run_repeats_its_results(shop, tmp_path):
    out = copy_of(shop, tmp_path)
    dbt("build", out=out)
    assert risk(out).equals(risk(shop))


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
            "Offer,15,40%",
            "Offer,15,40",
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
    assert message in dbt("build", out=out, cwd=project, fails=True)
    assert risk(out).equals(risk(shop))


@pytest.mark.slow
def test_a_feature_model_missing_from_the_list_is_named(project, shop, tmp_path):
    (project / "dbt_project/models/features/extra.sql").write_text("select 1 as snapshot_id")
    said = dbt(
        "build", "-s", "feature_catalog", out=copy_of(shop, tmp_path), cwd=project, fails=True
    )
    assert "Add 'extra' to the list in dbt_project/macros/feature_models.sql" in said


@pytest.mark.slow
def test_dbt_goes_on_with_the_data_of_the_last_run(project, shop, tmp_path):
    out = copy_of(shop, tmp_path)
    edit(
        project / "dbt_project/models/features/basket_features.sql",
        "    bought.snapshot_id,",
        "    bought.snapshot_id, bought.lines as all_lines,",
    )
    dbt("build", "-s", "basket_features+", out=out, cwd=project)
    assert "all_lines" in one(out, "select features from model_card")[0]
    assert risk(out).index.equals(risk(shop).index)


@pytest.mark.slow
def test_settings_pick_another_window_tier_scheme_budget_and_class_weights(shop_tables, tmp_path):
    orders, out = files_of(shop_tables, tmp_path)[0], tmp_path / "out"
    settings = {
        "window_days": 90,
        "tier_scheme": "three_tier",
        "budget": 500,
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


SLOW_LANDING = """
import sys, time
from churn.cli import building, main

prepare = building.prepare
building.prepare = lambda *given: (time.sleep(12), prepare(*given))[1]
main.main(sys.argv[1:])
"""


@pytest.mark.slow
def test_a_project_parsed_while_a_large_file_lands_builds_alike(
    project, shop, shop_tables, tmp_path
):
    edit(project / "dbt_project.yml", "vars:\n", "vars:\n  own_figure: 1\n")
    (project / "dbt_project/models/own.sql").write_text(
        "{{ config(alias='own_' ~ var('own_figure')) }} select 1 as n"
    )
    run = ("run", *files_of(shop_tables, tmp_path), "--as-of", AS_OF, "--out", tmp_path / "out")
    for figure, options in ((1, ()), (2, ("--set", "own_figure=2"))):
        execute(sys.executable, "-c", SLOW_LANDING, *run, *options, cwd=project)
        assert risk(tmp_path / "out").equals(risk(shop))
        assert len(working(tmp_path / "out", f"from own_{figure}")) == 1
