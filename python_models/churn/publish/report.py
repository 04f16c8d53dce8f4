"""Renders report.html from the published marts, and from nothing else."""

import json
from collections import defaultdict
from functools import partial
from importlib.metadata import distribution
from importlib.resources import files
from itertools import groupby
from operator import itemgetter
from pathlib import Path
from typing import Any

import jinja2
import yaml

from churn.errors import ChurnError
from churn.publish.listing import listing
from churn.templating import FILTERS, money
from churn.warehouse import Warehouse

_OUTDATED = (
    "<!doctype html><title>Churn report</title>"
    "<p>These results are of an earlier release. The next run writes their report again.</p>"
)
_WHOLE_MARTS = (
    *("risk_tier_summary", "action_summary", "leaderboard", "backtest_deciles", "backtest_curves"),
    *("value_backtest", "return_backtest", "profit_curve", "profit_strategies"),
    *("feature_importance", "partial_dependence", "tree_rules", "tree_depth_curve"),
    *("logistic_coefficients", "logistic_penalties", "hazard_ratios", "survival_curves"),
    *("cohort_retention", "window_options", "churn_by_category", "data_account"),
    *("track_record", "campaign_results", "segment_risk", "segment_effects", "uplift_curve"),
    *("mrr_movements", "revenue_forecast"),
)


def _at_odds(marts: dict[str, Any]) -> list[str]:
    """The figures that one chart shows as raising risk, and another as lowering it."""
    raises = defaultdict(set)
    for row in marts["logistic_coefficients"]:
        if row["kind"] == "number" and row["fold"] is None and abs(row["coefficient"]) > 0.05:
            raises[row["feature"]].add(row["coefficient"] > 0)
    for row in marts["hazard_ratios"]:
        if row["level"] is None and not row["ratio_low"] <= 1 <= row["ratio_high"]:
            raises[row["feature"]].add(row["hazard_ratio"] > 1)
    curves = (row for row in marts["partial_dependence"] if row["level"] is None)
    for feature, points in groupby(curves, itemgetter("feature")):
        risks = [row["churn_probability"] for row in sorted(points, key=itemgetter("value"))]
        raises[feature].add(risks[-1] > risks[0])
    labels = {row["feature"]: row["label"] for row in marts["feature_importance"]}
    return [labels[name] for name in labels if len(raises[name]) > 1]


def _read(db: Warehouse) -> dict[str, Any]:
    marts: dict[str, Any] = {name: db.rows(f"select * from {name}") for name in _WHOLE_MARTS}
    has_audit = db.has_table("audit_checks")
    marts["audit_checks"] = db.rows("select * from audit_checks") if has_audit else []
    marts["listing"] = listing(db, sorted({row["segment"] for row in marts["segment_risk"]}))
    marts["at_odds"] = _at_odds(marts)
    marts["run"] = db.rows("select * from run_summary")[0]
    marts["health"] = db.rows("select * from model_health")[0]
    moves = "select is_newly_high, count(*) as customers from tier_moves"
    marts["tier_moves"] = db.rows(f"{moves} where previous_tier is not null group by all")
    sums = "count(*) as customers, sum(mrr) as mrr, sum(mrr_at_risk) as mrr_at_risk"
    order = "order by avg(churn_probability) desc nulls first"
    marts["renewals"] = db.rows(f"select risk_tier, {sums} from renewals_due group by 1 {order}")
    return marts


def _vega() -> str:
    """hatch_build.py puts it among the installed files, for an editable install too."""
    bundle = Path(str(distribution("churn").locate_file("churn/vega.js")))
    if not bundle.exists():
        raise ChurnError(f"The charting library {bundle} is missing. Install churn again.")
    return bundle.read_text(encoding="utf-8").replace("</script", r"<\/script")


def write_report(db: Warehouse, path: Path) -> None:
    if not all(map(db.has_table, (*_WHOLE_MARTS, "customer_stories"))):
        # The old report cannot stay, since it may list someone who has been forgotten since.
        path.write_text(_OUTDATED, encoding="utf-8")
        return
    environment = jinja2.Environment(
        loader=jinja2.PackageLoader(__package__),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.policies["json.dumps_kwargs"] = {"default": str, "separators": (",", ":")}
    marts = _read(db)
    environment.filters |= FILTERS | {
        "lookup": lambda key, names: names.get(key, key),
        "money": partial(money, currency=marts["run"]["currency"]),
    }
    charts = files(__package__).joinpath("templates/charts.yml").read_text(encoding="utf-8")
    page = environment.get_template("report.html").render(
        **marts,
        settings=json.loads(marts["run"]["all_settings"]),
        charts=yaml.safe_load(charts),
        vega=_vega(),
    )
    path.write_text(page, encoding="utf-8")
