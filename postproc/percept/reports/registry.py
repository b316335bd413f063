"""The models that have a report of their own. Any other gets the basic one."""

from collections.abc import Callable

from . import any_model
from .cohort import sections as cohort
from .letters import sections as letters
from .page import Section
from .source import Request, Result

Writer = Callable[[list[Result], Request], list[Section]]
WRITERS: dict[str, Writer] = {"letters": letters.sections, "cohort": cohort.sections}


def writers_for(results: list[Result]) -> list[tuple[Writer, list[Result]]]:
    models = dict.fromkeys([*WRITERS, *(result.model for result in results)])
    groups = {model: [result for result in results if result.model == model] for model in models}
    return [
        (WRITERS.get(model, any_model.sections), group) for model, group in groups.items() if group
    ]
