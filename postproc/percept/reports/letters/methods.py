"""The methods paragraph for letter networks."""

from ..methods import Settings, paragraph
from ..source import Result


def methods(results: list[Result]) -> str:
    settings = Settings(results)
    uses, has = settings.uses, settings.has
    return paragraph(
        results,
        [
            (
                True,
                "Networks followed Klein, Frank, Madec and Grainger (architecture "
                "{architecture}), with {hidden_layers:hidden layer} of {hidden_units} units.",
            ),
            (
                True,
                "Stimuli were binary images, {image_size} pixels a side, of the letters "
                "{alphabet}.",
            ),
            (
                not uses("images", "none"),
                "They were drawn in {fonts} (case: {case}). As a share of the image's side, the "
                "em was {letter_size}.",
            ),
            (
                True,
                "Size varied by {size_variation} of itself, position by {shift:pixel} and "
                "angle by {rotation:degree} each way.",
            ),
            (uses("pixel_noise", "0"), "Pixels were flipped with probability {pixel_noise}."),
            (
                True,
                "Each network saw {presentations} training images in batches of {batch_size}, "
                "with frequency weighting {frequency}.",
            ),
            (uses("architecture", "bp"), "The RBMs' learning rate was {rbm_rate}."),
            (
                has("architecture", "bp", "rbm_bp")
                or (has("architecture", "hybrid") and not uses("delta_rate", "auto")),
                "The rate of error-driven learning was {bp_rate}.",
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
                "Up to {test_images} images of each letter were the test.",
            ),
            (
                True,
                "A letter's reaction time was the mean number of steps until the first output "
                "unit spiked, over its correctly named test images.",
            ),
            (
                uses("decision_noise", "0"),
                "At each step, each output's potential received Gaussian noise with a standard "
                "deviation of {decision_noise} mV.",
            ),
            (uses("deadline", "none"), "A trial with no spike within {deadline} steps was silent."),
            (
                True,
                "The paper leaves the fonts, image size, variation, layer size, rates and amount "
                "of training unstated. percept's defaults for them are a fit: they were searched "
                "for high internal correlations of bp and rbm_bp with raw frequencies, so those "
                "correlations are not an independent replication.",
            ),
        ],
    )
