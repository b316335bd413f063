"""What the fits to people's times and responses have in common, whatever the model."""

import pandas as pd

from . import basic, headlines, wording
from .cells import has, label_columns, select
from .page import Section
from .source import Request, Result
from .table_text import estimate

BESIDE_BASELINE = (
    "The gain is what the model adds to the R² of the controls on items left out of the fit, and "
    "the gain by chance is that of its values dealt at random. Brackets hold 95% intervals, and "
    "a gain's is stretched to hold a negative estimate."
)
OF_LINE = " The partial r takes out the controls. The slope and intercept are the fitted line's."
LINE = ["human_slope", "human_intercept"]


def files(request: Request, *options: str) -> str:
    return wording.listed([wording.level(path) for path in request.values(*options)])


def participants(counts: pd.Series) -> str:
    counted = wording.counted(counts, "participant")
    return f"groups of {counted}" if counts.nunique() > 1 else counted


def gain_as(table: pd.DataFrame, name: str) -> pd.DataFrame:
    """Renames a gain that is not one in R², so that it gets its own heading."""
    return table.rename(columns={f"gain{end}": name + end for end in ("", "_low", "_high")})


def measure_of(fits: pd.DataFrame) -> str:
    plurals = {"time": "times", "residual time": "residual naming times"}
    return plurals.get(fits.human_measure.iloc[0], "accuracy")


def times_methods(request: Request, fits: pd.DataFrame, items: str, predictors: str) -> str:
    """`items` has their number, and `predictors` says what the model gave for each."""
    source = f"{items} in {files(request, '--human')}"
    if has(fits, "participants"):
        source += f" (from {participants(fits.participants)})"
    controls = wording.listed(list(fits.controls.unique()), "or")
    baseline = "their mean" if controls == "none" else f"a linear regression on {controls}"
    return (
        f"People's {measure_of(fits)} for {source} were correlated with {predictors}, averaged "
        f"over runs. The baseline was {baseline}. The model's gain was the variance that it added "
        "to the baseline's when each item was predicted from all the others, and its gain by "
        "chance was found by dealing its values to the items at random."
    )


def add_validation(page: Section, results: list[Result], request: Request) -> None:
    if not request.has("--cross-validate"):
        return
    table = request.correlate(results, "--table", "cross-validation")
    page.add(
        "cross-validation",
        "Cross-validation",
        "The best cell is chosen on some items, and its fit is measured on the others.",
        table,
    )
    page.analysis.append(
        f"The choice of the best cell was cross-validated in {table.folds.iloc[0]} folds of items."
    )


def _left_out(fits: pd.DataFrame) -> str:
    if not fits.left_out.any():
        return ""
    return f" Left out: {wording.counted(fits.left_out, 'response')}; the methods say why."


def _responses_methods(request: Request, fits: pd.DataFrame) -> str:
    every = select(fits, {"responses": "all"})
    ideal = ", those of the ideal listener" if "ideal" in set(fits.predictor) else ""
    return (
        f"The {wording.counted(every.n, 'response')} of people to "
        f"{wording.counted(every['items'], 'item')} in {files(request, '--human')} were fitted by "
        "conditional logits. Their terms were those of a baseline that needs no model, the "
        f"model's scores{ideal}, or the scores for another item. Each was judged on items that "
        "were left out of its fit, in up to five folds."
    )


def add_responses(page: Section, request: Request, fits: pd.DataFrame) -> None:
    groups = request.group_columns(fits)
    factors = [key for key in label_columns(fits) if key not in (*groups, "responses", "predictor")]
    table = gain_as(basic.columns(fits, ["n", "top_1", "top_10", "bits", "gain"]), "gain_in_bits")
    if has(fits, "gain"):
        added = select(table, {"predictor": "baseline+model"})
        for best in headlines.best_fits(added, factors, [*groups, "responses"], "gain_in_bits"):
            page.headlines.append(
                f"For {best.row.n.iloc[0]:,.0f} of people's answers{best.group}, the model adds "
                f"{estimate(best.row, 'gain_in_bits')} bits each to the baseline.{best.choice}"
            )
        # The predictors that know nothing lie so far below that they would hide the others.
        basic.add_by_cell(
            page,
            "response-gain",
            "What the model adds to the baseline",
            "Each predictor was judged on items that were left out of its fit. It adds something "
            "if its 95% interval lies above 0. The shuffled scores are those for another item."
            + _left_out(fits),
            table[table.predictor.str.startswith("baseline+")],
            [*factors, *groups, "predictor", "responses"],
            {"gain_in_bits": ""},
            "Gain (bits for each response)",
        )
    page.add(
        "responses",
        "Fit to people's responses",
        "Fewer bits are better, and the gain is the baseline's bits less the row's. Brackets hold "
        "95% intervals.",
        table,
        in_full=fits,
        shows=["gain_in_bits"],
    )
    page.analysis.append(_responses_methods(request, fits))
