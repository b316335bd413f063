"""The methods paragraph for the cohort model."""

from ..methods import Settings, paragraph
from ..program import Program
from ..source import Result


def methods(result: Result, program: Program) -> str:
    uses = Settings([result]).uses
    return paragraph(
        [result],
        program,
        [
            (
                True,
                "The model followed Valenti, Oosterveld and Scheutz. It learnt {lexicon_size} "
                "distinct pronunciations of {lexicon} (ranking: {word_ranking}; stress: {stress}; "
                "phone map: {phone_map}).",
            ),
            (
                True,
                "The field was a torus of {field_size} units a side, with Gaussian excitation of "
                "strength {excitation} and width {excitation_width}, inhibition of strength "
                "{inhibition} and width {inhibition_width}, and a bias of {field_bias}.",
            ),
            (
                True,
                "It settled in steps of {settle_rate} until no rate of change exceeded "
                "{settle_tolerance}.",
            ),
            (
                True,
                "The output layer was trained with the {decoder} decoder, with threshold "
                "{threshold}.",
            ),
            (
                uses("train_noise", "0"),
                "Training added {noise_copies} copies of each prefix with input noise of standard "
                "deviation {train_noise}.",
            ),
            (
                uses("test_noise", "0"),
                "Tests had fresh input noise of standard deviation {test_noise}.",
            ),
            (
                uses("phone_confusions", "none"),
                "Phones were substituted in tests according to {phone_confusions}.",
            ),
            (
                True,
                "Every word was tested from rest, and after each, the first phone of a next word "
                "tested boundary detection.",
            ),
            (
                "false_boundaries" in result.summary,
                "A boundary counted only after a word that was active at its end.",
            ),
        ],
    )
