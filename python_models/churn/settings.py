"""What each setting may be. The defaults live in dbt_project.yml and nowhere else."""

import codecs
import difflib
from collections.abc import Collection, Iterable, Mapping
from datetime import date
from pathlib import Path
from typing import Annotated, Any, Literal, Self

import yaml
from pydantic import (
    BaseModel,
    BeforeValidator,
    ConfigDict,
    Field,
    ValidationError,
    field_validator,
    model_validator,
)

from churn.errors import ChurnError
from churn.urls import scheme_of

# Cutoffs are this far apart, and the hazard model looks ahead in steps of this length.
PERIOD_DAYS = 30
MONTH_DAYS = 365.25 / 12
# The settings that name data
INPUTS = ("transactions", "customers", "events", "id_map")


def reach_days(window_days: int, horizons: Iterable[int]) -> int:
    """How far ahead a model forecasts: a year at least, for a customer's value."""
    return max(365, window_days, *horizons)


def is_path(name: str) -> bool:
    """By the time that they are read, files have absolute paths. A table or a URL has none."""
    return Path(name).is_absolute()


def _as_list(value: Any) -> Any:
    if value is None:
        return []
    return value if isinstance(value, list | tuple) else [value]


def _as_day(day: Any) -> date:
    # Left to itself, pydantic would read a number as seconds since 1970.
    try:
        return date.fromisoformat(str(day))
    except ValueError:
        raise ValueError("write a real day as YYYY-MM-DD") from None


def _as_written(value: Any) -> Any:
    """YAML reads `yes` and `no` as booleans."""
    return str(value).lower() if isinstance(value, bool) else value


Day = Annotated[date, BeforeValidator(_as_day)]
Days = Annotated[tuple[Day, ...], BeforeValidator(_as_list)]
Share = Annotated[float, Field(gt=0, le=1)]
Count = Annotated[int, Field(ge=1)]
Rows = Annotated[int, Field(ge=500)]
Positive = Annotated[float, Field(gt=0)]
Money = Annotated[float, Field(ge=0)]
Header = Annotated[str, Field(pattern=r"\p{L}")]
Texts = Annotated[tuple[str, ...], BeforeValidator(_as_list)]


class Frozen(BaseModel):
    model_config = ConfigDict(
        frozen=True, extra="forbid", allow_inf_nan=False, coerce_numbers_to_str=True
    )


class Boosting(Frozen):
    trees: Count
    depth: Annotated[int, Field(ge=1, le=16)]
    learning_rate: Share
    min_child_weight: Money
    row_sample: Share
    column_sample: Share


class Hazard(Boosting):
    half_life_days: Positive


class Forest(Frozen):
    trees: Count
    depth: Count
    min_split: Annotated[int, Field(ge=2)]
    min_leaf: Count
    rows_per_tree: Rows


class Tree(Frozen):
    depth: Annotated[int, Field(ge=1, le=6)]
    min_leaf: Count
    criterion: Literal["gini", "entropy"]


class Reading(Frozen):
    """The settings that decide what lands. Changing one reads the data again."""

    transactions: Texts
    customers: Texts
    events: Texts
    id_map: Texts
    fixed_attributes: Texts
    demo_customers: Annotated[int, Field(ge=50)]
    kind: Literal["orders", "subscriptions", "labelled"] | None
    table: str | None
    query: str | None
    columns: dict[str, str | None]
    date_order: Literal["dmy", "mdy", "ymd"] | None
    decimal_mark: Literal[".", ","] | None
    encoding: str
    currency_rates: dict[str, Positive]
    max_unreadable_share: Annotated[float, Field(ge=0, le=1)]
    statuses: dict[str, Literal["sale", "refunded", "ignore"]]
    row_types: dict[str, Literal["sale", "return", "ignore"]]
    discount_unit: Literal["money", "fraction", "percent"] | None
    repeated_rows: Literal["keep", "drop"] | None
    join_by_email: bool
    not_customers: Texts
    imported_days: Days
    as_of: Day | None
    label: str | None
    churned_value: Annotated[str, BeforeValidator(_as_written)] | None
    duration: str | None
    treatment: str | None
    control: Annotated[str, BeforeValidator(_as_written)] | None
    customer_value: Annotated[Positive | Header, Field(union_mode="left_to_right")] | None
    snapshot_date: str | None
    seed: Annotated[int, Field(ge=0, lt=2**31)]
    # Not settings: the SQL behind each of a host's tables; when scoring, each attribute's type.
    relations: dict[str, str] = Field({}, exclude=True)
    trained_attributes: dict[str, str] | None = Field(None, exclude=True)

    @property
    def value_column(self) -> str | None:
        return self.customer_value if isinstance(self.customer_value, str) else None

    @property
    def inputs(self) -> list[str]:
        return [name for role in INPUTS for name in getattr(self, role)]

    @field_validator("encoding")
    @classmethod
    def _is_a_codec(cls, name: str) -> str:
        try:
            return codecs.lookup(name).name
        except LookupError:
            raise ValueError("not an encoding; try utf-8, cp1252 or utf-16") from None


class Settings(Reading):
    window_days: Annotated[int, Field(ge=30, le=730)]
    horizons: Annotated[
        tuple[Annotated[int, Field(ge=1, le=730)], ...],
        BeforeValidator(_as_list),
        Field(min_length=1),
    ]
    grace_days: Annotated[int, Field(ge=0, le=90)]
    train: bool
    allow_subset: bool
    is_replayed: bool
    real_customers: Texts
    ordinary_days: Days
    allow_fewer_customers: bool
    excluded_features: Texts
    trust_backtest: bool
    tier_scheme: str
    action_scheme: str
    currency: Annotated[str, Field(max_length=8)] | None
    write_to: str | None
    margin_rate: Share
    budget: Money | None
    contact_cost: Money | None
    save_rate: Share | None
    class_weights: bool
    max_cutoffs: Annotated[int, Field(ge=1, le=240)]
    training_rows: Rows
    backtest_rows: Rows
    challenger_rows: Rows
    survival_rows: Rows
    hazard: Hazard
    xgboost: Boosting
    forest: Forest
    tree: Tree
    memory_limit: Annotated[str, Field(pattern=r"^\d+(\.\d+)? ?(MB|GB|MiB|GiB)$")] | None

    @model_validator(mode="after")
    def _go_together(self) -> Self:
        if (self.contact_cost is None) != (self.save_rate is None):
            raise ValueError("contact_cost and save_rate describe one action; set both or neither")
        if not self.label and (self.duration or self.snapshot_date or self.treatment):
            raise ValueError("duration, snapshot_date and treatment need a table with a label")
        if (self.treatment is None) != (self.control is None):
            raise ValueError("treatment names a column, and control a value in it; set both")
        if self.value_column and not self.label:
            raise ValueError("customer_value must be a number, or a labelled table's column")
        if self.kind and (self.kind == "labelled") != bool(self.label):
            raise ValueError("kind is labelled if, and only if, a label is named; drop kind")
        if self.label and self.events:
            raise ValueError("events go with an order log; drop either events or label")
        if self.write_to and scheme_of(self.write_to) not in ("postgresql", "mysql"):
            raise ValueError(
                "write_to takes a URL that starts postgresql://, mysql:// or mariadb://"
            )
        if self.as_of and self.as_of > date.today():
            raise ValueError(f"as_of is {self.as_of}, which is after today; choose an earlier day")
        return self

    @property
    def lag_days(self) -> int:
        """How long after the day it is known that someone churned on it."""
        return self.grace_days if self.kind == "subscriptions" else 0

    @property
    def reading(self) -> dict[str, Any]:
        read = self.model_dump(mode="json", include=set(Reading.model_fields))
        return read | {"customer_value": self.value_column}


def shipped_project() -> Path:
    """Inside the package in a wheel; around it in a checkout."""
    package = Path(__file__).resolve().parent
    return package / "dbt" if (package / "dbt").is_dir() else package.parent.parent


def project_vars(project: Path) -> dict[str, Any]:
    path = project / "dbt_project.yml"
    try:
        return dict(yaml.safe_load(path.read_text(encoding="utf-8-sig")).get("vars") or {})
    except (yaml.YAMLError, AttributeError, TypeError, ValueError) as error:
        raise ChurnError(f"{path}: cannot read its `vars`; correct the YAML. {error}") from None


def layered(*layers: Mapping[str, Any]) -> dict[str, Any]:
    """Later layers win. A group such as `xgboost` can be given in part."""
    merged: dict[str, Any] = {}
    for layer in layers:
        for name, value in layer.items():
            earlier = merged.get(name)
            is_group = isinstance(earlier, dict) and isinstance(value, dict)
            merged[name] = {**merged[name], **value} if is_group else value
    return merged


def require_known(names: Iterable[str], known: Collection[str]) -> None:
    for name in sorted(set(names) - set(known)):
        close = difflib.get_close_matches(name, known, n=1)
        remedy = f"Did you mean `{close[0]}`?" if close else "churn's dbt_project.yml lists them."
        raise ChurnError(f"There is no setting `{name}`. {remedy}")


def validated(defaults: Mapping[str, Any], given: Mapping[str, Any]) -> Settings:
    """Vars that an analyst declared in dbt_project.yml for their own models pass through."""
    require_known(given, defaults)
    values = layered(defaults, given)
    try:
        return Settings(**{name: values[name] for name in values.keys() & Settings.model_fields})
    except ValidationError as error:
        problem = error.errors()[0]
        name = ".".join(map(str, problem["loc"]))
        reason = problem["msg"].removeprefix("Value error, ")
        if problem["type"] == "missing":
            raise ChurnError(f"Setting `{name}` is missing from dbt_project.yml; add it.") from None
        where = f"Setting `{name}` is {problem['input']!r}" if name else "Settings"
        raise ChurnError(f"{where}: {reason[0].lower()}{reason[1:]}.") from None
