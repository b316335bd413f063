"""How often words are named, with labels that say what was counted."""

import re
from dataclasses import replace

from .. import basic
from ..cells import has
from ..headlines import of_range
from ..page import Section
from ..source import Result

GIVEN_LENGTH = "_given_length"
CURVES = [
    "identification_accuracy",
    "ideal_identification_accuracy",
    "changed_identification_accuracy",
    "identification_accuracy" + GIVEN_LENGTH,
    "ideal_identification_accuracy" + GIVEN_LENGTH,
]
WITHOUT_PRIOR = {
    "clean_identification_accuracy": "clean words",
    "identification_accuracy": "all tokens",
    "ideal_identification_accuracy": "all tokens, ideal listener",
    "changed_identification_accuracy": "changed tokens",
    "ideal_changed_identification_accuracy": "changed tokens, ideal listener",
    "clean_identification_accuracy" + GIVEN_LENGTH: "clean words",
    "identification_accuracy" + GIVEN_LENGTH: "all tokens",
    "ideal_identification_accuracy" + GIVEN_LENGTH: "all tokens, ideal listener",
}
RESPONSES = [
    "clean_accuracy_with_prior",
    "clean_share_without_rt",
    "trials_accuracy",
    "trials_share_without_rt",
    "ideal_trials_accuracy",
    "ideal_trials_share_without_rt",
]
RESPONSE_CURVES = RESPONSES[:4]
BYPASSING_THE_EAR = {"identification_accuracy": "Tokens of phone symbols named, without the ear"}
HEADLINES = {
    "identification_accuracy": "Tokens named without the prior, intact ones included",
    "ideal_identification_accuracy": "The same for the ideal listener",
    "identification_accuracy" + GIVEN_LENGTH: (
        "Tokens named among the words of their length, intact ones included"
    ),
    "ideal_identification_accuracy" + GIVEN_LENGTH: "By the ideal listener, without any test noise",
    "trials_accuracy": "Trials of words answered correctly",
}


def as_counted(result: Result) -> Result:
    """Release 1.1.0 stored other figures under the same names, so those get names of their own."""
    if has(result.summary, "changed_identification_tokens"):
        return result
    summary = result.summary.rename(
        columns=lambda name: re.sub("(identification_accuracy)", rf"\1{GIVEN_LENGTH}", name)
    )
    return replace(result, summary=summary)


def was_given_length(result: Result) -> bool:
    return has(result.summary, "identification_accuracy" + GIVEN_LENGTH)


def has_ear(result: Result) -> bool:
    return any(level != "none" for key in ("ear", "recordings") for level in result.levels(key))


def headlines(result: Result) -> list[str]:
    """With an ear, the tests of phone symbols would pass for tests of hearing."""
    subjects = BYPASSING_THE_EAR if has_ear(result) else HEADLINES
    return [of_range(result.finished, result.factors, *line) for line in subjects.items()]


def add_figure(page: Section, result: Result) -> None:
    table = result.finished
    names = [name for name in WITHOUT_PRIOR if has(table, name)]
    if not names or has_ear(result):
        return
    graded = table.dropna(subset=names, how="all")
    same = len(graded) == len(table) and len(graded[names].drop_duplicates()) == 1
    caption = "Without the prior. A changed token is one in which something was misheard. "
    caption += basic.over_runs(table) + " It is the same in every cell." * (same and len(table) > 1)
    basic.add_by_cell(
        page,
        "ideal-listener",
        "Words named",
        caption,
        graded.head(1) if same else graded,
        result.factors,
        WITHOUT_PRIOR,
        "Named, given the length (%)" if was_given_length(result) else "Words named (%)",
        shows=[name for name in names if name in CURVES],
    )


def add_tables(page: Section, result: Result) -> None:
    counted = (
        "The likeliest word among those as long as the token, without the prior, as release 1.1.0 "
        "counted it. The tokens include those in which no phone was misheard, and the ideal "
        "listener heard no test noise. "
        if was_given_length(result)
        else "The likeliest of all words after the closing silence, without the prior. Phones were "
        "misheard at random, so some tokens are intact; a changed token differs from its word. The "
        "ideal listener is missing under test noise, which it cannot hear. "
    )
    over_runs = basic.over_runs(result.finished)
    if has_ear(result):
        counted += "These tokens, like the clean words, are phone symbols that bypass the ear. "
    if any(has(result.finished, name) for name in WITHOUT_PRIOR):
        table = basic.measures(result, ["identification_tokens", *WITHOUT_PRIOR])
        title = "Identification of phone symbols" if has_ear(result) else "Identification"
        page.add("identification", title, counted + over_runs, table, shows=WITHOUT_PRIOR)
    if any(has(result.finished, name) for name in RESPONSES):
        page.add(
            "response-times",
            "Responses and times",
            "Responses have the study's prior, and giving none counts as wrong. A time is missing "
            "if there was no response, or it was never recognised. Clean words are all the learnt "
            "pronunciations, once each and without noise. Word trials are those of your trials "
            "that name a word. " + over_runs,
            basic.measures(result, RESPONSES),
            shows=RESPONSES,
        )
