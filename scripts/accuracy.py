"""Rolling backtests of the scoring model, on order logs and on simulated shops.

    uv run scripts/accuracy.py [FILE ...] [--keep DIR]

dbt builds each shop's snapshots once per window. Every cutoff is then replayed with the same
`known_at` that the product's own backtest uses.
"""

import argparse
import tempfile
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import duckdb
import numpy as np
import pandas as pd
from scipy.stats import norm
from sklearn.metrics import brier_score_loss, roc_auc_score

from churn.cli.building import building_in
from churn.folder import Folder
from churn.modelling.buying import BuyingModel
from churn.modelling.data import Training, numbers
from churn.modelling.periods import periods_in
from churn.modelling.scorer import Scorer
from churn.settings import Settings, project_vars, shipped_project
from churn.simulator import Shop

# A shop's options, which of its orders are kept, and by what their prices are multiplied.
# `age` is an order's in days, `joined` that of its customer's first, and `luck` is in [0, 1).
SIMULATED: dict[str, tuple[dict[str, Any], str, str]] = {
    "no_season": ({"season": 0}, "true", "1"),
    "strong_season": ({"season": 0.7}, "true", "1"),
    "young": ({"days": 600}, "true", "1"),
    "declining": ({}, "luck < exp((age - 800) / 730)", "1"),
    "growing": ({"customers": 12000}, "hash(customer_id) % 1000 < 1000 * exp(-joined / 500)", "1"),
    "closed_once": ({}, "age not between 490 and 550", "1"),
    "closed_in_summers": ({}, "month(ordered_at) not in (7, 8)", "1"),
    "price_rise": ({}, "true", "if(age < 420, 1.25, 1)"),
}
CHANGED = """
select * exclude (age, joined, luck) replace (round(amount * {price}, 2) as amount)
from (
    select
        *,
        max(ordered_at) over () - ordered_at as age,
        max(ordered_at) over () - min(ordered_at) over (partition by customer_id) as joined,
        hash(order_id) % 1000 / 1000 as luck
    from '{orders}'
)
where {kept}
"""
TABLES = ("training_set", "feature_catalog", "period_outcomes", "shop_days", "past_cohorts")
DEFAULTS = project_vars(shipped_project())
MOST_CUTOFFS, REACH = 9, 100


def settings_in(db: duckdb.DuckDBPyConnection) -> Settings:
    return Settings.model_validate_json(
        db.sql("select all_settings from settings").fetchall()[0][0]
    )


def training_in(out: Path) -> Training:
    with duckdb.connect(out / "work/build.duckdb", read_only=True) as db:
        rows, catalog, *shop = map(db.table, TABLES)
        return Training.read(rows, catalog, settings_in(db), *shop)


def built(out: Path, **settings: Any) -> Training:
    """Only as far as the models need."""
    if not out.exists():
        out.mkdir()
        selection = ["--select", *(f"+{name}" for name in TABLES), "--indirect-selection", "empty"]
        with building_in(Folder(out)) as builder:
            builder.build(settings, selection)
    return training_in(out)


def snapshots(file: Path, folder: Path) -> Iterator[Training]:
    """For the usual window and half of it. A log of under 400 days takes only a short one."""
    span = duckdb.read_parquet(str(file)).aggregate("max(ordered_at)::date - min(ordered_at)::date")
    settings = {"max_cutoffs": REACH, "training_rows": 2 * DEFAULTS["training_rows"]}
    for window in (180, 90) if span.fetchall()[0][0] > 400 else (60,):
        out = folder / f"{file.stem}_{window}"
        yield built(out, transactions=str(file.resolve()), window_days=window, **settings)


def replays(data: Training) -> Iterator[tuple[int, Training, Training]]:
    """(periods ago, what was known then, the customers who were active then)."""
    age, window = numbers(data.rows, "cutoff_index"), periods_in(data.settings.window_days)
    oldest = min(int(age.max()) - min(10, 4 + window), 60)
    for cutoff in np.unique(np.linspace(window, oldest, MOST_CUTOFFS).round().astype(int)):
        past = data.known_at(cutoff)
        past = past.where(numbers(past.rows, "cutoff_index") <= DEFAULTS["max_cutoffs"] + window)
        yield cutoff, past, data.where(age == cutoff).active


def _is_in_range(error: float, variance: float) -> float:
    return np.nan if np.isnan(variance) else float(abs(error) < norm.ppf(0.95) * np.sqrt(variance))


def judged(past: Training, then: Training) -> dict[str, float]:
    rows, churned = then.rows, numbers(then.rows, "is_churned")
    if np.isnan(churned).any():
        return {}  # the window reaches into days that the export is missing
    model, window = BuyingModel.fit(past), past.settings.window_days
    scorer = Scorer.of_the_active(model, past)
    ours, _ = scorer.score(rows, past.settings)
    chance, plain = ours["churn_probability"], model.base.silent_for(rows, np.array([window]))[:, 0]
    variance = ours["shared_error"].sum() ** 2 + chance @ (1 - chance)
    found = {
        "auc": roc_auc_score(churned, chance),
        "mbg_auc": roc_auc_score(churned, plain),
        "brier": brier_score_loss(churned, chance),
        "rate_error": abs(chance.mean() - churned.mean()),
        "mbg_rate_error": abs(plain.mean() - churned.mean()),
        "rate_in_range": _is_in_range(chance.sum() - churned.sum(), variance),
    }
    if not (scorer.value and scorer.value.typical_order):
        return found
    spent, expected = numbers(rows, "revenue_in_window"), ours["expected_revenue_window"].sum()
    theirs = model.base.expected_purchases(rows, window) @ scorer.value.typical_order.order_value(
        rows
    )
    variance = ours["revenue_variance"].sum() / expected**2 + scorer.value.error**2
    low, high = (ours[f"expected_revenue_window_{end}"] for end in ("low", "high"))
    return found | {
        "revenue_error": abs(expected / spent.sum() - 1),
        "mbg_revenue_error": abs(theirs / spent.sum() - 1),
        "revenue_in_range": _is_in_range(np.log(expected / spent.sum()), np.log1p(variance)),
        "customers_in_range": np.mean((low <= spent.clip(0)) & (spent <= high)),
    }


def simulated(folder: Path) -> Iterator[Path]:
    for seed, (name, (options, kept, price)) in enumerate(SIMULATED.items(), 11):
        orders = Shop(**{"customers": 4000, "seed": seed, **options}).write(folder)["transactions"]
        file = folder / f"simulated_{name}.parquet"
        duckdb.sql(CHANGED.format(orders=orders, kept=kept, price=price)).write_parquet(str(file))
        yield file


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("files", nargs="*", type=Path)
    parser.add_argument("--keep", type=Path, help="keep the snapshots here, for the next run")
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        folder = (arguments.keep or Path(scratch)).resolve()
        folder.mkdir(exist_ok=True)
        results = pd.DataFrame(
            {"shop": file.stem, "window": data.settings.window_days, **figures}
            for file in [*arguments.files, *simulated(folder)]
            for data in snapshots(file, folder)
            for _, past, then in replays(data)
            if (figures := judged(past, then))
        )
    by_shop = results.groupby(["shop", "window"]).mean()
    print(by_shop.round(3).to_string(), end="\n\n")
    print(f"{len(results)} cutoffs; each shop and window counts once:")
    print(by_shop.mean().round(4).to_string())


if __name__ == "__main__":
    main()
