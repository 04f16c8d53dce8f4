"""How often `churn compare` calls a useful feature better, and how often pure noise.

    uv run scripts/compare.py [--seeds N]

Each seed is another simulated shop. Reading emails is planted in it, and `lucky_number` does
nothing. One build has both; each side is then replayed and judged as the command does it.
"""

import argparse
import tempfile
from collections import Counter
from dataclasses import replace
from pathlib import Path

import pandas as pd
from accuracy import built

from churn.modelling.comparison import differences, paired, verdict_of
from churn.modelling.data import Training
from churn.modelling.replays import cutoffs_of, replayed
from churn.simulator import Shop

ADDED = {"useful": "email_open_rate_180d", "noise": "attr_lucky_number"}


def verdicts(data: Training) -> dict[str, str]:
    others = ("engagement_features", "event_features", "attribute_features", "segment_features")
    data = replace(data, rows=data.rows.append_column("customer_id", data.rows["customer_key"]))
    assert set(ADDED.values()) <= {feature.feature for feature in data.features}

    def side(added: str | None) -> list[pd.DataFrame]:
        kept = [f for f in data.features if f.model_name not in others or f.feature == added]
        return replayed(replace(data, features=kept), cutoffs_of(data))

    published = side(None)
    return {
        kind: verdict_of(differences(paired(published, side(name)), data.settings.seed))
        for kind, name in ADDED.items()
    }


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seeds", type=int, default=20)
    counts: Counter[tuple[str, str]] = Counter()
    for seed in range(parser.parse_args().seeds):
        with tempfile.TemporaryDirectory() as scratch:
            files = {role: str(f) for role, f in Shop(4000, seed).write(Path(scratch)).items()}
            counts.update(verdicts(built(Path(scratch, "out"), **files)).items())
    for (kind, verdict), count in sorted(counts.items()):
        print(f"{kind:7} {verdict:8} {count}")


if __name__ == "__main__":
    main()
