"""What follows from a saved softmax's weights changes with them when they are edited."""

from collections.abc import Callable

import numpy as np
import pandas as pd
import xarray as xr
from driver import run, table
from test_listener import synthetic_lexicon


def swap_two_pronunciations(model: xr.Dataset) -> xr.Dataset:
    model.pronunciation.values[[0, 1]] = model.pronunciation.values[[1, 0]]
    return model


EDITS: list[Callable[[xr.Dataset], xr.Dataset]] = [
    lambda model: model,
    lambda model: model.assign(output_weights=2 * model.output_weights),
    lambda model: model.assign(output_threshold=model.output_threshold + 3),
    lambda model: model.assign(input_weights=model.input_weights / 2),
    lambda model: model.assign(resting_state=0 * model.resting_state),
    lambda model: model.assign(word_clean_score=model.word_clean_score + 5),
    swap_two_pronunciations,
]


def test_word_evidence_follows_the_model_as_it_now_is() -> None:
    run(synthetic_lexicon(), "--save-model", "whole.nc")
    for edit in EDITS:
        model = edit(xr.load_dataset("whole.nc"))
        model.to_netcdf("model.nc")
        forms = list(model.pronunciation.values)
        pd.DataFrame({"phones": forms}).to_csv("t.csv", index=False)
        heard = ("decode", "model.nc", "--trials", "t.csv", "--csv")
        finals = table(*heard, "--set", "store_scores=yes", "--variable", "scores")
        scores = finals.score.values.reshape(len(forms), -1)
        is_best = scores.argmax(axis=1) == np.arange(len(forms))
        evidence = table(*heard).word_evidence
        assert is_best.any()
        assert (evidence[is_best] == 0).all()
        assert (evidence[~is_best] < 0).all()
