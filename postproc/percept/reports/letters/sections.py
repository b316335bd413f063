"""What the report on letter networks shows, in order: people's data, the design, the details."""

from dataclasses import replace

from .. import basic, effects, people
from ..page import Section
from ..source import Request, Result, stacked
from . import accuracy, agreement, confusions, pictures, specification, times
from .design import Design
from .methods import methods


def _read_design(page: Section, results: list[Result], request: Request) -> Design:
    """A table of responses is shown at once, since it adds nothing to the rest of the page."""
    cells = request.without("--cross-validate").correlate(results)
    if "responses" in cells:
        people.add_responses(page, request, cells)
        request = replace(request, options=[])
        cells = request.correlate(results)
    return Design.of(results, request, cells)


def _add_design(page: Section, design: Design) -> None:
    """The paper's question is how far networks agree, and so is that of a multiverse."""
    is_multiverse = len(design.factors) > 2 and len(design.table) >= specification.FROM_CELLS
    parts = [accuracy.add, agreement.add]
    if "setting" not in design.factors and (design.is_the_papers or is_multiverse):
        parts.reverse()
    for add in parts:
        add(page, design)
    if len(design.table) > 1:
        basic.add_variance(page, design.results, design.request)


def sections(results: list[Result], request: Request) -> list[Section]:
    page = basic.start("Letter perception", results, request)
    finished = [result for result in results if not result.finished.empty]
    if not finished:
        page.simulation = methods(results, stacked(results, [one.summary for one in results]))
        return [page]
    design = _read_design(page, finished, request)
    page.simulation = methods(finished, design.table)
    letter_times = times.LetterTimes.of(design)
    confusions.add(page, design)
    times.add_people(page, letter_times)
    people.add_validation(page, finished, design.request)
    effects.add(page, finished, request)
    _add_design(page, design)
    times.add_letters(page, letter_times)
    agreement.add_map(page, design)
    pictures.add(page, design)
    return [page]
