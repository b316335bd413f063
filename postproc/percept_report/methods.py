"""A methods paragraph from the parameters that the results recorded."""

import re

from .source import Result

MOST_LISTED = 10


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


def paragraph(results: list[Result], sentences: list[tuple[bool, str]]) -> str:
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
        *(sentence.format_map(settings) for applies, sentence in sentences if applies),
        *notes,
    ]
    return " ".join(parts)


def of_any_model(result: Result) -> str:
    keys = [
        key
        for key in dict.fromkeys([*result.labels, *result.study])
        if key not in ("model", "runs", "seed", "setting", "settings")
        and (key in result.labels or isinstance(result.study[key], str))
    ]
    listed = "; ".join(f"{key} {{{key}}}" for key in keys)
    return paragraph([result], [(bool(keys), f"The model {{model}} had {listed}.")])
