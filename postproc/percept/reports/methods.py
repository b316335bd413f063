"""The methods, from the parameters and counts that the results recorded."""

import functools
import re
from collections.abc import Iterable
from dataclasses import dataclass

import pandas as pd

from .. import program
from . import wording
from .cells import label_columns
from .source import Result, without_folders

MOST_LISTED = 10
DESIGN_KEYS = ("model", "runs", "seed", "settings", "samples")
# Each comes with whether it applies. A key in braces stands for its levels.
Sentences = list[tuple[bool, str]]


def _is_number(level: str) -> bool:
    return bool(re.fullmatch(r"-?\d+(\.\d*)?(e[-+]?\d+)?", level))


@dataclass
class Key:
    default: str
    auto: str  # what `auto` stands for, if the help says
    test: bool  # whether its levels share their trainings


@functools.cache
def keys_of(model: str) -> dict[str, Key]:
    found = re.findall(r"^  (\w+): (.*)\n.*\n +(.*)", program.call("help", model).text, re.M)
    rules = [re.search(r"auto is (.*?)\.( |$)", meaning) for _, _, meaning in found]
    return {
        name: Key(default, rule[1] if rule else "chosen by the program", "Test key." in meaning)
        for (name, default, meaning), rule in zip(found, rules, strict=True)
    }


def literal(text: str) -> str:
    """The user's text within a sentence, where braces would be taken for keys."""
    return text.replace("{", "{{").replace("}", "}}")


class Levels(str):
    """In a sentence, {runs:run} gives "1 run" or "5 runs"."""

    def __format__(self, noun: str) -> str:
        text = str(self)
        return f"{text} {noun}{'' if text == '1' else 's'}" if noun else text


class Settings(dict[str, str]):
    """Words each key's levels, for str.format_map."""

    def __init__(self, results: list[Result]) -> None:
        super().__init__()
        self.results = results

    def levels(self, key: str) -> list[str]:
        return list(dict.fromkeys(level for result in self.results for level in result.levels(key)))

    def uses(self, key: str, *unless: str) -> bool:
        return any(level not in unless for level in self.levels(key))

    def has(self, key: str, *among: str) -> bool:
        return any(level in among for level in self.levels(key))

    def _worded(self, key: str, level: str) -> str:
        if level == "auto":
            return keys_of(self.results[0].model)[key].auto
        if key == "alphabet":
            return level
        is_large = level.isdigit() and len(level) > 3 and key != "seed"
        return f"{int(level):,}" if is_large else wording.level(level)

    def __missing__(self, key: str) -> str:
        levels = self.levels(key)
        if len(levels) > MOST_LISTED and all(map(_is_number, levels)):
            least, *_, most = (self._worded(key, level) for level in sorted(levels, key=float))
            return Levels(f"{least} to {most}")
        worded = [self._worded(key, level) for level in levels]
        return Levels(wording.listed(worded, "or") or "(not recorded)")


def _other_keys(settings: Settings, told: set[str]) -> str:
    """So that no key which was changed goes unmentioned."""
    changed = [
        f"{name} {settings[name]}"
        for name, key in keys_of(settings.results[0].model).items()
        if name not in told and settings.uses(name, key.default)
    ]
    return f"Other keys that differed from their defaults: {'; '.join(changed)}." if changed else ""


def test_keys(results: list[Result], cells: pd.DataFrame) -> list[str]:
    """The labels at whose levels the same networks were tested again."""
    keys = keys_of(results[0].model)
    same_seeds = len({tuple(result.levels("seed")) for result in results}) == 1
    return [
        name
        for name in label_columns(cells)
        if name in keys and keys[name].test and cells[name].nunique() > 1
        if same_seeds or any(name in result.labels for result in results)
    ]


def training_keys(results: list[Result], cells: pd.DataFrame) -> list[str]:
    """The labels that tell one training from another."""
    others = ["setting", *test_keys(results, cells)]
    return [name for name in label_columns(cells) if name not in others]


def _retesting(results: list[Result], cells: pd.DataFrame) -> str:
    trained = training_keys(results, cells)
    trainings = len(cells[trained].drop_duplicates()) if trained else 1
    if trainings == len(cells) or not test_keys(results, cells):
        return ""
    retested = (
        f"The same networks were tested at each level of {wording.keys(test_keys(results, cells))}"
    )
    if cells.runs.nunique() > 1:
        return f"{retested}."
    networks = wording.counted([trainings * cells.runs.iloc[0]], "network")
    return f"{retested}, so the study trained {networks} in all."


def _design(results: list[Result], cells: pd.DataFrame) -> list[str]:
    """Its counts are those of `cells`, which the tables show."""
    cells = cells[cells.runs > 0]
    if cells.empty:
        return ["No run had finished."]
    set_together = [key for key in results[0].labels if key not in results[0].factors]
    factors = [wording.spaced(key) for key in label_columns(cells) if key not in set_together]
    if set_together:
        settings = wording.counted([cells.setting.nunique()], "setting")
        factors[factors.index("setting")] = f"{settings} (of {wording.keys(set_together)})"
    runs = wording.counted(cells.runs, "independent run" if cells.runs.max() > 1 else "run")
    intervals = "Unless stated otherwise, 95% intervals took the run as their unit."
    intervals = intervals if cells.runs.max() > 1 else ""
    if not factors:
        return [f"There was one condition, with {runs} from seed {{seed}}.", intervals]
    verb = "crossed" if len(factors) > 1 else "varied"
    each = f"each of {len(cells):,} cells" if len(cells) > 1 else "one cell"
    design = f"The design {verb} {wording.listed(factors)}, with {runs} in {each}"
    return [literal(design) + ", from seed {seed}.", _retesting(results, cells), intervals]


def readings(results: list[Result]) -> list[str]:
    """What the runs noted about their inputs, but for the inventory of phones."""
    paths = [level for result in results for key in result.study for level in result.levels(key)]
    lines = (line for result in results for line in result.data.attrs["notes"].splitlines())
    return [
        without_folders(line, [path for path in paths if path.startswith("/")])
        for line in dict.fromkeys(lines)
        if not line.startswith("Phones: ")
    ]


def paragraphs(
    results: list[Result], cells: pd.DataFrame, *parts: Sentences, told: Iterable[str] = ()
) -> list[str]:
    """A paragraph on the design, and one for each part.

    `told` has the keys for which the sentences give what came of them, such as a count.
    """
    builds = dict.fromkeys(
        f"{r.data.attrs['version']} (commit {r.data.attrs['commit']})" for r in results
    )
    settings = Settings(results)
    said = [[sentence for applies, sentence in part if applies] for part in parts]
    texts = [" ".join(filter(None, each)) for each in (_design(results, cells), *said)]
    others = _other_keys(settings, {*told, *re.findall(r"{(\w+)", " ".join(texts)), *DESIGN_KEYS})
    first, *rest = (text.format_map(settings) for text in texts)
    rest[-1] = f"{rest[-1]} {others}".strip()
    return [f"Simulations used percept {' and '.join(builds)}. {first}", *rest]


def of_any_model(result: Result) -> list[str]:
    keys = [key for key in keys_of(result.model) if key not in DESIGN_KEYS]
    listed = "; ".join(f"{key} {{{key}}}" for key in keys)
    sentences = [(bool(keys), f"The model {{model}} had {listed}.")]
    return paragraphs([result], result.summary, sentences)
