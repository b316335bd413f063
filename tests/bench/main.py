"""The sections of the benchmark; with no argument, all of them."""

import sys

import commands

import cohort
import letters

SECTIONS = {
    "letters": letters.best_kernels,
    "avx2": letters.avx2_kernels,
    "cohort": cohort.whole_job,
    "settling": cohort.settling,
    "cmudict": cohort.whole_dictionary,
    "ranks": commands.two_ranks,
    "commands": commands.analysis,
}

if __name__ == "__main__":
    if unknown := set(sys.argv[1:]) - set(SECTIONS):
        sys.exit(f"Unknown section {unknown.pop()}; the sections are {', '.join(SECTIONS)}")
    for name in sys.argv[1:] or SECTIONS:
        SECTIONS[name]()
