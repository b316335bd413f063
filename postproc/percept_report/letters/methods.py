"""The methods paragraph for letter networks."""

from ..methods import Settings, paragraph
from ..program import Program
from ..source import Result


def methods(results: list[Result], program: Program) -> str:
    uses = Settings(results).uses
    return paragraph(
        results,
        program,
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
                "Up to {test_images} images of each letter were the test.",
            ),
            (
                True,
                "A letter's reaction time was the mean number of steps until the first output "
                "unit spiked, over its correctly named test images.",
            ),
            (uses("deadline", "none"), "A trial with no spike within {deadline} steps was silent."),
        ],
    )
