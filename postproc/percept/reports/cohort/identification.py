"""How often words are named, with labels that say what was counted."""

import re
from dataclasses import replace

from .. import basic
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
OF_TRIALS = {
    "trials_accuracy": "Trials of words answered correctly",
    "trials_share_without_rt": "Trials of words without a time",
}
BYPASSING_THE_EAR = {"identification_accuracy": "Tokens of phone symbols named, without the ear"}
HEADLINES = {
    "identification_accuracy": "Tokens named without the prior, intact ones included",
    "ideal_identification_accuracy": "By the ideal listener",
    "changed_identification_accuracy": "Of those in which something was misheard",
    "ideal_changed_identification_accuracy": "By the ideal listener",
    "identification_accuracy" + GIVEN_LENGTH: (
        "Tokens named among the words of their length, intact ones included"
    ),
    "ideal_identification_accuracy" + GIVEN_LENGTH: "By the ideal listener, without any test noise",
    "clean_accuracy_with_prior": "Clean words named with the study's prior",
    "clean_share_without_rt": "Clean words without a time",
    **OF_TRIALS,
}


def as_counted(result: Result) -> Result:
    """Release 1.1.0 stored other figures under the same names, so those get names of their own."""
    if basic.has(result.summary, "changed_identification_tokens"):
        return result
    summary = result.summary.rename(
        columns=lambda name: re.sub("(identification_accuracy)", rf"\1{GIVEN_LENGTH}", name)
    )
    return replace(result, summary=summary)


def was_given_length(result: Result) -> bool:
    return basic.has(result.summary, "identification_accuracy" + GIVEN_LENGTH)


def has_ear(result: Result) -> bool:
    return any(level != "none" for key in ("ear", "recordings") for level in result.levels(key))


def headlines(result: Result) -> list[str]:
    """With an ear, the tests of phone symbols would pass for tests of hearing."""
    subjects = HEADLINES
    if has_ear(result):
        subjects = OF_TRIALS if basic.has(result.finished, "trials_accuracy") else BYPASSING_THE_EAR
    return [basic.headline(result.finished, result.labels, *line) for line in subjects.items()]


def add_figure(page: Section, result: Result) -> None:
    table = result.finished
    shown = {name: words for name, words in WITHOUT_PRIOR.items() if basic.has(table, name)}
    if shown and not has_ear(result):
        graded = table.dropna(subset=list(shown), how="all")
        label = "Named, given the length (%)" if was_given_length(result) else "Words named (%)"
        basic.add_by_cell(page, "ideal-listener", graded, result.factors, shown, label)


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
    if has_ear(result):
        counted += "These tokens, like the clean words, are phone symbols that bypass the ear. "
    if any(basic.has(result.finished, name) for name in WITHOUT_PRIOR):
        table = basic.measures(result, list(WITHOUT_PRIOR))
        page.add("identification", "Identification", counted + basic.INTERVALS, table)
    if any(basic.has(result.finished, name) for name in RESPONSES):
        page.add(
            "responses",
            "Responses and times",
            "Responses have the study's prior, and giving none counts as wrong. A time is missing "
            "if there was no response, or it was never recognised. Clean words are all the learnt "
            "pronunciations, once each and without noise. Word trials are those of your trials "
            "that name a word. " + basic.INTERVALS,
            basic.measures(result, RESPONSES),
        )
