"""The methods for letter networks."""

import pandas as pd

from .. import wording
from ..cells import has
from ..methods import Sentences, Settings, literal, paragraphs
from ..source import Result

LANGUAGES = {"french": "French", "english": "English"}
CORPORA = {"french": "film subtitles (OpenSubtitles 2018)", "english": "Google Books (Norvig 2012)"}
# Each test key's value when it does nothing, and what it does otherwise.
DEGRADATIONS = {
    "test_contrast": ("1", "At test, a pixel of ink was seen with probability {test_contrast}."),
    "test_blur": ("0", "Test images had a Gaussian blur with an SD of {test_blur:pixel}."),
    "test_rotation": ("0", "Test images were turned anticlockwise by {test_rotation:degree}."),
    "test_pixel_noise": (
        "auto",
        "At test, pixels were flipped with probability {test_pixel_noise}.",
    ),
    "lesion": ("0", "At test, a share of {lesion} of the hidden units was silenced."),
}


def frequency_source(table: str) -> str:
    if table in LANGUAGES:
        return f"those of {LANGUAGES[table]}, in {CORPORA[table]}"
    return f"those of the table {wording.level(table)}"


def _frequencies(settings: Settings) -> Sentences:
    uses = settings.uses
    counted = (result.data.get("letter_frequency") for result in settings.results)
    known = uses("frequency", "none") or any((one > 0).any() for one in counted if one is not None)
    tables = " or ".join(map(frequency_source, settings.levels("frequency_table")))
    return [
        (not uses("frequency", "none"), "All letters were equally frequent in training."),
        (uses("frequency", "none"), "The letters' frequency weighting was {frequency}."),
        (
            uses("frequency", "none", "raw"),
            "Log frequency was ln(1 + count per {log_unit} letters).",
        ),
        (
            known and not uses("frequency_text", "none"),
            f"Letter frequencies, wherever used, were {literal(tables)}.",
        ),
        (uses("frequency_text", "none"), "Letter frequencies were counted in {frequency_text}."),
    ]


def _training(settings: Settings) -> Sentences:
    uses, has = settings.uses, settings.has
    letters = wording.counted([one.data.sizes["letter"] for one in settings.results], "letter")
    return [
        (
            True,
            "Networks followed Klein, Frank, Madec and Grainger (architecture {architecture}), "
            "with {hidden_layers:hidden layer} of {hidden_units} units.",
        ),
        (
            True,
            f"Stimuli were binary images, {{image_size}} pixels a side, of {letters} "
            "({alphabet}).",
        ),
        (
            not uses("images", "none"),
            "They were drawn in {fonts} (case: {case}). As a share of the image's side, the em "
            "was {letter_size}.",
        ),
        (
            True,
            "Size varied by {size_variation} of itself, position by {shift:pixel} and angle by "
            "{rotation:degree} each way.",
        ),
        (True, "Each network saw {presentations} training images in batches of {batch_size}."),
        (uses("pixel_noise", "0"), "Their pixels were flipped with probability {pixel_noise}."),
        *_frequencies(settings),
        (uses("architecture", "bp"), "The RBMs' learning rate was {rbm_rate}."),
        (
            has("architecture", "bp", "rbm_bp")
            or (has("architecture", "hybrid") and not uses("delta_rate", "auto")),
            "The rate of error-driven learning was {bp_rate}.",
        ),
        (
            True,
            "The paper leaves the fonts, image size, variation, layer size, rates and amount of "
            "training unstated. percept's defaults for them are a fit: they were searched for "
            "high internal correlations of bp and rbm_bp with raw frequencies, so those "
            "correlations are not an independent replication.",
        ),
    ]


def _testing(settings: Settings) -> Sentences:
    uses, results = settings.uses, settings.results
    shown = [count for result in results for count in result.counts("test_count") if count > 0]
    return [
        (
            bool(shown),
            f"Each letter was tested on {wording.counted(shown, 'image')}.",
        ),
        *((uses(key, idle), sentence) for key, (idle, sentence) in DEGRADATIONS.items()),
        (
            uses("pixel_noise", "0") and not uses("test_pixel_noise", "auto"),
            "Test images had the pixel noise of training.",
        ),
        (
            True,
            "The response was the first output unit to spike. A letter's reaction time was the "
            "mean number of steps until then, over its correctly named test images.",
        ),
        (
            uses("decision_noise", "0"),
            "At each step, each output's potential received Gaussian noise with a standard "
            "deviation of {decision_noise} mV.",
        ),
        (
            uses("deadline", "none"),
            "A trial with no spike within {deadline} steps was silent, and counted as an error.",
        ),
        (
            any(has(result.summary, "forced_accuracy") for result in results),
            "In the forced choice, the output unit that was driven hardest answered, whether or "
            "not it spiked.",
        ),
    ]


def methods(results: list[Result], cells: pd.DataFrame) -> list[str]:
    settings = Settings(results)
    told = ["frequency_table", "test_images", "detail_runs"]
    return paragraphs(results, cells, _training(settings), _testing(settings), told=told)
