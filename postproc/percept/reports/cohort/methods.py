"""The methods for the cohort model."""

from .. import wording
from ..cells import has
from ..methods import MOST_LISTED, Sentences, Settings, paragraphs
from ..source import Result
from .identification import has_ear, was_given_length


def _hearing(result: Result, settings: Settings) -> Sentences:
    uses = settings.uses
    return [
        (
            uses("recordings", "none"),
            "Each run first trained an ear of its own on {recordings}.",
        ),
        (settings.has("ear", "english"), "Sound was heard by percept's English ear."),
        (uses("ear", "none", "english"), "Sound was heard by the ear of {ear}."),
        (
            has_ear(result),
            "The ear gave the probability of each phone every 10 ms, from log-mel frames unless "
            "the input was a table of posteriors. The field took a step for each stretch of frames "
            "that were alike, and a smaller step if it was brief or unclear. Training tokens were "
            "spliced from the ear's output for single phones, so no word had to be recorded.",
        ),
        (
            "trial_end_ms" in result.data and has(result.summary, "trials_trained_on"),
            "The trials were recordings, and their times count from the word's onset. Any that "
            "the ear had learnt from was left out of accuracies and fits.",
        ),
        (
            has(result.summary, "recorded_words"),
            "The recorded utterances of {test_corpus} were heard whole and parsed.",
        ),
        (
            uses("test_masker", "none"),
            "Unless a trial named its own, the masker was {test_masker}.",
        ),
        (
            uses("test_snr", "none"),
            "Unless a trial gave its own, the ratio of speech to masker, between the silences of "
            "the speech, was {test_snr} dB.",
        ),
        (
            uses("test_channels", "none"),
            "The channels of a noise vocoder, which came after any masker, were {test_channels}.",
        ),
    ]


def _lexicon(result: Result, settings: Settings) -> Sentences:
    uses = settings.uses
    words = wording.counted(result.counts("word_count"), "distinct pronunciation", MOST_LISTED)
    is_added_to = uses("trials", "none") or uses("extra_words", "none")
    return [
        (
            True,
            f"The model followed Valenti, Oosterveld and Scheutz. It learnt {words} from "
            "{lexicon} (stress: {stress}; phone map: {phone_map}).",
        ),
        (
            is_added_to and uses("lexicon_size", "all"),
            "That number includes the words that the trials or the study named, besides the "
            "lexicon's first {lexicon_size}.",
        ),
        (settings.has("lexicon", "cmudict"), "CMUdict is a dictionary of American English."),
        (
            settings.has("word_ranking", "scowl"),
            "Words were ranked by SCOWL's bands of familiarity in English.",
        ),
        (
            uses("word_ranking", "none", "scowl"),
            "Words were ranked by the frequencies in {word_ranking}.",
        ),
        (
            settings.has("word_ranking", "none") and uses("lexicon_size", "all"),
            "Without a ranking, each run drew its words at random.",
        ),
    ]


def _field(settings: Settings) -> Sentences:
    is_automatic = settings.has("dynamics", "auto")
    moving = settings.has("dynamics", "continuous")
    moving |= is_automatic and settings.has("decoder", "softmax")
    settled = not settings.uses("dynamics", "settled") or settings.has("dynamics", "settled")
    settled |= is_automatic and settings.uses("decoder", "softmax")
    return [
        (
            True,
            "The field was a torus of {field_size} units a side, with Gaussian excitation of "
            "strength {excitation} and width {excitation_width}, inhibition of strength "
            "{inhibition} and width {inhibition_width}, and a bias of {field_bias}.",
        ),
        (
            settled,
            "A settled field ran in steps of {settle_rate} after each phone, until no rate of "
            "change exceeded {settle_tolerance}.",
        ),
        (
            moving,
            "A continuous field kept its state times {retention}, added the input times "
            "{input_gain}, and then moved for {input_steps:step} of {input_rate}.",
        ),
        (
            True,
            "The paper leaves the field's constants unstated. percept's defaults for them are "
            "a fit, from a search for accuracy on noisy or misheard input.",
        ),
    ]


def _decoder(result: Result, settings: Settings) -> Sentences:
    uses, graded = settings.uses, settings.has("decoder", "softmax")
    exact, given_length = uses("decoder", "softmax"), was_given_length(result)
    frequencies = result.data.get("word_frequency")
    no_frequencies = frequencies is not None and not (frequencies > 0).any()
    return [
        (True, "The output layer was trained with the {decoder} decoder."),
        (
            exact and settings.has("threshold", "auto") and settings.has("decoder", "margin"),
            "The margin decoder chose its thresholds from its training data.",
        ),
        (exact and settings.uses("threshold", "auto"), "The threshold was {threshold}."),
        (
            graded and has_ear(result),
            "The softmax decoder is not the paper's. The number of tokens of each word was "
            "{training_tokens}. A word was recognised at a probability of "
            "{response_criterion}. Apart from sound, it was tested on phone symbols, of which "
            "a share of {confusion_rate} was misheard (phone features: {phone_features}).",
        ),
        (
            graded and not has_ear(result),
            "The softmax decoder is not the paper's. It learnt from fresh tokens in which "
            "a share of {confusion_rate} of the phones was misheard (phone features: "
            "{phone_features}). The number of tokens of each word was {training_tokens}. A "
            "word was recognised at a probability of {response_criterion}.",
        ),
        (
            graded and not given_length,
            "A share of {deletion_rate} of the phones was dropped, and phones were added at a "
            "rate of {insertion_rate}. A silence ended each token, and the response was then "
            "chosen among all words, each with the sum over its pronunciations.",
        ),
        (
            graded and not given_length and uses("twice_share", "0"),
            "A share of {twice_share} of the training tokens was misheard twice over.",
        ),
        (given_length, "The response was chosen among the words as long as the stimulus."),
        (
            graded and not no_frequencies,
            "Log frequency, where known, had a weight of {frequency_weight} as a prior.",
        ),
        (graded and no_frequencies, "The words had no frequencies, so the prior was flat."),
        (
            uses("train_noise", "0"),
            "Training added {noise_copies} copies of each prefix with input noise of standard "
            "deviation {train_noise}.",
        ),
    ]


def _tests(result: Result, settings: Settings) -> Sentences:
    uses, graded = settings.uses, settings.has("decoder", "softmax")
    exact, given_length = uses("decoder", "softmax"), was_given_length(result)
    tokens = wording.counted(result.counts("identification_tokens"), "fresh token")
    trials = wording.counted(result.counts("trial_row_count"), "trial")
    return [
        (
            has(result.summary, "identification_tokens"),
            f"Identification was a forced choice of the likeliest word, tested on {tokens}.",
        ),
        (
            graded,
            "The baseline was an ideal listener, which had no field. It applied Bayes' rule to the "
            "same input, knowing the lexicon and the chances of mishearing.",
        ),
        (
            uses("test_noise", "0"),
            "Tests had fresh input noise of standard deviation {test_noise}.",
        ),
        (
            graded and not given_length and uses("test_noise", "0"),
            "The ideal listener cannot hear that noise, and was not tested under it.",
        ),
        (
            uses("phone_confusions", "none"),
            "Phones were substituted in tests according to {phone_confusions}.",
        ),
        (
            exact,
            "Every word was tested from rest, and after each, the first phone of a next word "
            "tested boundary detection.",
        ),
        (
            "false_boundaries" in result.summary,
            "A boundary counted only after a word that was active at its end.",
        ),
        (
            has(result.summary, "exact_listener_f_score"),
            "In running speech, the baseline was an exact listener, which applied the same rule "
            "to the true cohorts.",
        ),
        (uses("lesion", "0"), "At test, a share of {lesion} of the field's units was dead."),
        (uses("trials", "none"), f"A run heard the {trials} of {{trials}}, each from rest."),
        (uses("trial_roles", "none"), "Their competitors had the roles {trial_roles}."),
    ]


def methods(result: Result) -> list[str]:
    settings = Settings([result])
    return paragraphs(
        [result],
        result.summary,
        _lexicon(result, settings) + _field(settings),
        _hearing(result, settings),
        _decoder(result, settings),
        _tests(result, settings),
        told=["lexicon_size", "word_ranking", "test_tokens"],
    )
