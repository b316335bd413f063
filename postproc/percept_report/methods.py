"""A methods paragraph from the parameters that the results recorded."""

from .source import Result


class _Settings(dict[str, str]):
    """Words each key's levels, for str.format_map."""

    def __init__(self, results: list[Result]) -> None:
        super().__init__()
        self.results = results

    def levels(self, key: str) -> list[str]:
        return list(dict.fromkeys(level for result in self.results for level in result.levels(key)))

    def uses(self, key: str, *unless: str) -> bool:
        return any(level not in unless for level in self.levels(key))

    def __missing__(self, key: str) -> str:
        *most, last = self.levels(key)
        joint = "; " if any("," in level for level in self.levels(key)) else ", "
        return f"{joint.join(most)} or {last}" if most else last


def _paragraph(results: list[Result], sentences: list[tuple[bool, str]]) -> str:
    settings = _Settings(results)
    builds = dict.fromkeys(
        f"{r.data.attrs['version']} (commit {r.data.attrs['commit']})" for r in results
    )
    factors = dict.fromkeys(key.replace("_", " ") for result in results for key in result.factors)
    design = (
        f"The design crossed {', '.join(factors)}, with "
        if factors
        else "There was one cell, with "
    )
    notes = dict.fromkeys(
        line for result in results for line in result.data.attrs["notes"].splitlines()
    )
    parts = [
        f"Simulations used percept {' and '.join(builds)}.",
        design + "{runs} independent run(s) in each cell, from seed {seed}.".format_map(settings),
        *(sentence.format_map(settings) for applies, sentence in sentences if applies),
        *notes,
    ]
    return " ".join(parts)


def letters(results: list[Result]) -> str:
    uses = _Settings(results).uses
    return _paragraph(
        results,
        [
            (
                True,
                "Networks followed Klein, Frank, Madec and Grainger (architecture "
                "{architecture}), with {hidden_layers} hidden layer(s) of {hidden_units} units.",
            ),
            (
                True,
                "Stimuli were binary images, {image_size} pixels a side, of the letters "
                "{alphabet}.",
            ),
            (
                not uses("images", "none"),
                "They were drawn from fonts (case: {case}) with an em of {letter_size} of the "
                "image.",
            ),
            (
                True,
                "Size varied by {size_variation} of itself, position by {shift} pixel(s) and "
                "angle by {rotation} degrees each way.",
            ),
            (uses("pixel_noise", "0"), "Pixels were flipped with probability {pixel_noise}."),
            (
                True,
                "Each network saw {presentations} training images in batches of {batch_size}, "
                "with learning rates of {rbm_rate} (RBMs) and {bp_rate} (error-driven learning), "
                "and frequency weighting {frequency}.",
            ),
            (
                uses("frequency", "none") and not uses("frequency_text", "none"),
                "Frequencies came from the table {frequency_table}.",
            ),
            (uses("frequency_text", "none"), "Frequencies were counted in {frequency_text}."),
            (
                uses("frequency", "none", "raw"),
                "Log frequency was ln(1 + count per {log_unit} letters).",
            ),
            (
                True,
                "A fifth of the images were held out, and up to {test_images} of them for each "
                "letter were the test.",
            ),
            (
                True,
                "A letter's reaction time was the mean number of steps until the first output "
                "unit spiked, over its correctly named test images.",
            ),
        ],
    )


def cohort(result: Result) -> str:
    uses = _Settings([result]).uses
    return _paragraph(
        [result],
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
        ],
    )
