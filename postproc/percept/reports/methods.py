"""A methods paragraph from the parameters that the results recorded."""

import functools
import re
from dataclasses import dataclass

from .. import program
from . import wording
from .source import Result, without_folders

MOST_LISTED = 10
DESIGN_KEYS = ("model", "runs", "seed", "settings", "samples")


def _is_number(level: str) -> bool:
    return bool(re.fullmatch(r"-?\d+(\.\d*)?(e[-+]?\d+)?", level))


@dataclass
class Key:
    default: str
    auto: str  # what `auto` stands for, if the help says


@functools.cache
def keys_of(model: str) -> dict[str, Key]:
    found = re.findall(r"^  (\w+): (.*)\n.*\n +(.*)", program.call("help", model).text, re.M)
    rules = [re.search(r"auto is (.*?)\.( |$)", meaning) for _, _, meaning in found]
    return {
        name: Key(default, rule[1] if rule else "chosen by the program")
        for (name, default, _), rule in zip(found, rules, strict=True)
    }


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
        *others, last = [self._worded(key, level) for level in levels] or ["(not recorded)"]
        joint = "; " if any(", " in level for level in (*others, last)) else ", "
        return Levels(f"{joint.join(others)} or {last}" if others else last)


def _other_keys(settings: Settings, said: str, model: str) -> str:
    """So that no key which was changed goes unmentioned."""
    told = {*re.findall(r"{(\w+)", said), *DESIGN_KEYS}
    changed = [
        f"{name} {settings[name]}"
        for name, key in keys_of(model).items()
        if name not in told and settings.uses(name, key.default)
    ]
    return f"Other keys that differed from their defaults: {'; '.join(changed)}." if changed else ""


def _listed(words: list[str]) -> str:
    return " and ".join(filter(None, [", ".join(words[:-1]), words[-1]]))


def _design(results: list[Result]) -> str:
    def words(keys: list[str]) -> str:
        return _listed([key.replace("_", " ") for key in keys])

    factors = list(dict.fromkeys(key for result in results for key in result.factors))
    set_together = [key for key in results[0].labels if key not in results[0].factors]
    if set_together:
        count = results[0].data.sizes["setting"]
        factors[factors.index("setting")] = f"{count} settings (of {words(set_together)})"
    runs = "{runs:independent run}"
    if not factors:
        return f"There was one condition, with {runs} from seed {{seed}}."
    verb = "crossed" if len(factors) > 1 else "varied"
    return f"The design {verb} {words(factors)}, with {runs} in each cell, from seed {{seed}}."


def _readings(results: list[Result]) -> list[str]:
    """What the runs noted about their inputs, but for the inventory of phones."""
    paths = [level for result in results for key in result.study for level in result.levels(key)]
    lines = (line for result in results for line in result.data.attrs["notes"].splitlines())
    return [
        without_folders(line, [path for path in paths if path.startswith("/")])
        for line in dict.fromkeys(lines)
        if not line.startswith("Phones: ")
    ]


def paragraph(results: list[Result], sentences: list[tuple[bool, str]]) -> str:
    """Each sentence comes with whether it applies. How the inputs were read follows apart."""
    said = [sentence for applies, sentence in sentences if applies]
    settings = Settings(results)
    builds = dict.fromkeys(
        f"{r.data.attrs['version']} (commit {r.data.attrs['commit']})" for r in results
    )
    parts = [
        f"Simulations used percept {' and '.join(builds)}.",
        *(sentence.format_map(settings) for sentence in (_design(results), *said)),
        _other_keys(settings, " ".join(said), results[0].model),
    ]
    paragraphs = " ".join(filter(None, parts)), " ".join(_readings(results))
    return "\n\n".join(filter(None, paragraphs))


def of_any_model(result: Result) -> str:
    keys = [key for key in keys_of(result.model) if key not in DESIGN_KEYS]
    listed = "; ".join(f"{key} {{{key}}}" for key in keys)
    return paragraph([result], [(bool(keys), f"The model {{model}} had {listed}.")])
