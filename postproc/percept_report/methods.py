"""A methods paragraph from the parameters that the results recorded."""

import re

from .program import Program
from .source import Result

MOST_LISTED = 10
DESIGN_KEYS = ("model", "runs", "seed", "settings", "samples")


def _is_number(level: str) -> bool:
    return bool(re.fullmatch(r"-?\d+(\.\d*)?(e[-+]?\d+)?", level))


class Settings(dict[str, str]):
    """Words each key's levels, for str.format_map."""

    def __init__(self, results: list[Result]) -> None:
        super().__init__()
        self.results = results

    def levels(self, key: str) -> list[str]:
        return list(dict.fromkeys(level for result in self.results for level in result.levels(key)))

    def uses(self, key: str, *unless: str) -> bool:
        return any(level not in unless for level in self.levels(key))

    def __missing__(self, key: str) -> str:
        *most, last = self.levels(key) or ["(not recorded)"]
        if len(most) >= MOST_LISTED and all(map(_is_number, (*most, last))):
            ordered = sorted((*most, last), key=float)
            return f"{float(ordered[0]):.4g} to {float(ordered[-1]):.4g} ({len(ordered)} values)"
        joint = "; " if any("," in level for level in self.levels(key)) else ", "
        return f"{joint.join(most)} or {last}" if most else last


def _other_keys(settings: Settings, said: str, defaults: dict[str, str]) -> str:
    """So that no key which was changed goes unmentioned."""
    changed = [
        f"{key} {settings[key]}"
        for key, default in defaults.items()
        if f"{{{key}}}" not in said and key not in DESIGN_KEYS and settings.uses(key, default)
    ]
    return f"Other keys that differed from their defaults: {'; '.join(changed)}." if changed else ""


def paragraph(results: list[Result], program: Program, sentences: list[tuple[bool, str]]) -> str:
    said = [sentence for applies, sentence in sentences if applies]
    settings = Settings(results)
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
        *(sentence.format_map(settings) for sentence in said),
        _other_keys(settings, " ".join(said), program.defaults(results[0].model)),
        *notes,
    ]
    return " ".join(filter(None, parts))


def of_any_model(result: Result, program: Program) -> str:
    keys = [key for key in program.defaults(result.model) if key not in DESIGN_KEYS]
    listed = "; ".join(f"{key} {{{key}}}" for key in keys)
    return paragraph([result], program, [(bool(keys), f"The model {{model}} had {listed}.")])
