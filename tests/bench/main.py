"""The sections of the benchmark; with no argument, all of them."""

import sys

import cohort
import commands
import hearing
import letters
import listener
import notebook
import scale

SECTIONS = {
    "letters": letters.best_kernels,
    "avx2": letters.avx2_kernels,
    "letter-headlines": letters.headlines,
    "decision-noise": letters.decision_noise,
    "many-words": commands.many_words_alone,
    "cohort": cohort.whole_job,
    "settling": cohort.settling,
    "release": scale.against_release,
    "noise": scale.noise,
    "cmudict": scale.whole_dictionary,
    "german": scale.german,
    "cohort-ranks": scale.two_ranks,
    "hosts": scale.hosts,
    "ranks": commands.two_ranks,
    "listener": listener.against_torch,
    "listener-release": listener.against_release,
    "listener-ranks": listener.two_ranks,
    "earshot": hearing.against_earshot,
    "hearing": hearing.speed,
    "commands": commands.analysis,
    "notebook": notebook.decode_loops,
    "live": notebook.live_calls,
}

if __name__ == "__main__":
    if unknown := set(sys.argv[1:]) - set(SECTIONS):
        sys.exit(f"Unknown section {unknown.pop()}; the sections are {', '.join(SECTIONS)}")
    for name in sys.argv[1:] or SECTIONS:
        SECTIONS[name]()
