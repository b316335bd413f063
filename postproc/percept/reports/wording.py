"""Readers' words for the program's names."""

import re
from collections.abc import Iterable

import pandas as pd

# Measures that are shown as percentages.
SHARES = {
    "accuracy": "Accuracy",
    "silent_share": "Silent",
    "forced_accuracy": "Forced accuracy",
    "answered_accuracy": "Accuracy of the answers given",
    "word_accuracy": "Words exact",
    "word_recognition": "Words recognised",
    "active_share": "Phones with an active word",
    "boundary_detection": "Boundaries detected",
    "boundary_detection_literal": "Boundaries by the paper's test",
    "boundary_ceiling": "Detectable boundaries",
    "false_boundaries": "False boundaries",
    "identification_accuracy": "All tokens named",
    "ideal_identification_accuracy": "All tokens, ideal listener",
    "changed_identification_accuracy": "Changed tokens named",
    "ideal_changed_identification_accuracy": "Changed tokens, ideal listener",
    "clean_identification_accuracy": "Clean words named",
    "clean_accuracy_with_prior": "Clean words named with the prior",
    "clean_share_without_rt": "Clean words without a time",
    "trials_accuracy": "Word trials correct",
    "ideal_trials_accuracy": "Word trials correct, ideal listener",
    "ideal_accuracy": "Accuracy, ideal listener",
    "heard_talkers_accuracy": "Heard talkers",
    "ideal_heard_talkers_accuracy": "Heard talkers, ideal listener",
    "unheard_talkers_accuracy": "Unheard talkers",
    "ideal_unheard_talkers_accuracy": "Unheard talkers, ideal listener",
    "recorded_words_named": "Words named in utterances",
    "recorded_word_errors": "Word errors",
    "heard_talkers_words_named": "Named, of heard talkers",
    "unheard_talkers_words_named": "Named, of unheard talkers",
    "trials_share_without_rt": "Word trials without a time",
    "ideal_trials_share_without_rt": "Word trials without a time, ideal listener",
    "identification_accuracy_given_length": "All tokens named, given their length",
    "ideal_identification_accuracy_given_length": "All tokens given their length, ideal listener",
    "clean_identification_accuracy_given_length": "Clean words named, given their length",
    "speech_word_accuracy": "Words parsed",
    "exact_listener_word_accuracy": "Exact listener's words parsed",
    "speech_words_learnt": "Spoken words learnt",
    "confusion_accuracy": "Forced-choice accuracy",
    "template_accuracy": "Template matcher's accuracy",
    "naive_template_accuracy": "Naive template's accuracy",
    "untrained_accuracy": "Untrained accuracy",
    "human_accuracy": "People's accuracy",
    "top_1": "First choice",
    "top_10": "In the first ten",
    "share_missing": "Rows without a value",
    "chosen_share": "Folds that chose it",
}
# The braces take the aspect of a confusion matrix that is fitted.
MATRIX_FITS = {
    "{}correlation": "Network's r",
    "template_{}correlation": "Template matcher's r",
    "naive_template_{}correlation": "Naive template's r",
    "untrained_{}correlation": "Untrained r",
    "{}beats_template": "Network less template",
    "{}beats_naive_template": "Network less naive template",
}
HEADINGS = {name: f"{words} (%)" for name, words in SHARES.items()} | {
    "rt": "Time (steps)",
    "n": "n",
    "p": "p",
    "internal_correlation": "Internal r",
    "internal_partial_correlation": "Internal r, partial",
    "reliability": "Reliability of the mean",
    "letters": "Letters with a time",
    "letters_with_rt": "Letters with a time",
    "runs_with_rt": "Runs with a time",
    "human_n": "n",
    "human_correlation": "r with people",
    "human_p_holm": "p (Holm)",
    "human_n_common": "n in all cells",
    "n_common": "n in all cells",
    "human_correlation_common": "r on those",
    "partial_correlation": "Partial r",
    "rarity_correlation": "r of frequency alone",
    "human_by_participant": "r, over participants",
    "partial_by_participant": "Partial r, over participants",
    "participants": "Participants",
    "confusion_correlation": "Network's r",
    "confusion_partial_correlation": "Network's r given the template",
    "template_partial_correlation": "Template's r given the network",
    "confusion_runs": "Runs with confusions",
    "confusion_pairs": "Pairs",
    "letter_pairs": "Pairs",
    "human_slope": "Slope",
    "human_intercept": "Intercept",
    "identification_tokens": "Tokens tested",
    "asymmetry_n": "Pairs",
    "letter_accuracy_n": "Letters",
    **{
        name.format(aspect): words
        for aspect in ("", "asymmetry_", "letter_accuracy_")
        for name, words in MATRIX_FITS.items()
        if name.format(aspect) != "correlation"
    },
    "hidden_correlation": "Hidden distances' r",
    "pixel_correlation": "Pixel distances' r",
    "human_agreement": "r between human studies",
    "matrix_ceiling": "Ceiling",
    "best_correlation": "r on all items",
    "cross_validated_correlation": "Held-out r",
    "words": "Words with a value in any run",
    "left_out": "Left out",
    "word_count": "Words",
    "prefix_count": "Prefixes",
    "speech_precision": "Precision",
    "speech_recall": "Recall",
    "speech_f_score": "F",
    "speech_utterances": "Utterances heard",
    "speech_utterances_given": "Utterances given",
    "exact_listener_precision": "Exact listener's precision",
    "exact_listener_recall": "Exact listener's recall",
    "exact_listener_f_score": "Exact listener's F",
    "baseline_r2": "Baseline's R²",
    "null_gain": "Gain by chance",
    "held_out_r2": "Held-out R²",
    "gain": "Gain in R²",
    "gain_in_error": "Gain in RMS error",
    "rms_error": "RMS error",
    "run_seconds": "Computing time (s)",
    "peak_memory": "Memory of a rank (MB)",
    "uniqueness_point": "Uniqueness point (phones)",
    "recognition_point": "Recognition point (phones)",
    "lexicon_size": "Lexicon (words)",
    "field_size": "Field (units a side)",
    "test_noise": "Test noise (SD)",
    "train_noise": "Training noise (SD)",
    "test_snr": "Signal-to-noise ratio (dB)",
    "snr": "Signal-to-noise ratio (dB)",
    "test_channels": "Channels of the vocoder",
    "recorded_words": "Words spoken",
    "trials_trained_on": "Trials trained on",
    "ideal": "Ideal listener",
    "rt_ms": "Time (ms)",
    "test_blur": "Blur (pixels)",
    "test_contrast": "Contrast",
    "test_rotation": "Rotation (degrees)",
    "test_shift": "Shift (pixels)",
    "test_pixel_noise": "Pixel noise at test",
    "spike_threshold": "Spike threshold (mV)",
    "decision_noise": "Decision noise (mV)",
    "lesion": "Share of units silenced",
    "bp_rate": "Error-driven rate",
    "rbm_rate": "RBM rate",
}

# The rows of the table of cross-validation.
FITS = {
    "human": "times",
    "rarity": "frequency alone",
    "confusion": "network",
    "template": "template matcher",
    "naive_template": "naive template",
    "hidden": "hidden distances",
    "pixel": "pixel distances",
}


def spaced(name: str) -> str:
    return re.sub(r"\bsnr\b", "SNR", name.replace("_", " "))


def label(column: str, text: str) -> str:
    """A row's label. Only the program's own names are reworded."""
    if column == "fit":
        return FITS.get(text, spaced(text))
    return spaced(text) if column in ("predictor", "factor", "listener") else level(text)


def listed(words: list[str], joint: str = "and") -> str:
    has_commas = any(", " in word for word in words)
    gap, last_gap = ("; ", f"; {joint} ") if has_commas else (", ", f" {joint} ")
    return last_gap.join(filter(None, [gap.join(words[:-1]), *words[-1:]]))


def keys(names: Iterable[str]) -> str:
    return listed([spaced(name) for name in names])


def counted(counts: Iterable[float], noun: str, most_listed: int = 3) -> str:
    """Such as "1 run", "5 or 10 runs" or "2 to 50 runs"."""
    texts = [f"{count:,.0f}" for count in sorted({count for count in counts if count > 0})] or ["0"]
    number = listed(texts, "or") if len(texts) <= most_listed else f"{texts[0]} to {texts[-1]}"
    return f"{number} {noun}{'' if number == '1' else 's'}"


def within_sentence(words: str) -> str:
    return words[:1].lower() + words[1:]


def heading(name: str) -> str:
    words = spaced(name)
    return HEADINGS.get(name, words[:1].upper() + words[1:])


def scale(name: str) -> int:
    return 100 if name in SHARES else 1


def percent(share: float) -> str:
    """Only a perfect score reads 100%."""
    return f"{min(100 * share, 99.9):.1f}%" if 0.9 <= share < 1 else f"{share:.0%}"


def time_unit(times: pd.Series) -> str:
    """Nobody responds in 20 ms, or takes 20 s."""
    return "ms" if times.abs().max() > 20 else "s"


def level(text: str | None) -> str:
    """A factor's level, with a sampled number rounded and an absolute path cut to its last name."""
    if not isinstance(text, str):
        return "–"
    if re.fullmatch(r"-?\d+\.\d{5,}(e-?\d+)?", text):
        return f"{float(text):.4g}"
    return ", ".join(re.sub(r"^/.+/([^/]+)/?$", r"\1", part) for part in text.split(", "))
