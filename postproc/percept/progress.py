"""Shows a job's progress: as a bar in a notebook or on a terminal, and not at all in a log."""

import html
import re
import sys
from typing import Any

LINE = re.compile(r" *(\d+)% +(\d+ of \d+ runs.*)")
SECONDS_BETWEEN_LINES = 0.25
WIDTH = 24


def _in_a_notebook() -> bool:
    module = sys.modules.get("IPython")
    return module is not None and hasattr(module.get_ipython(), "kernel")


class Bar:
    def __init__(self) -> None:
        self.display: Any = None
        self.on_terminal = False

    def show(self, percent: int, text: str) -> None:
        if _in_a_notebook():
            self._display(percent, text)
        elif sys.stderr.isatty():
            filled = "█" * (percent * WIDTH // 100)
            print(f"\r\033[K{filled:░<{WIDTH}} {text}", end="", file=sys.stderr, flush=True)
            self.on_terminal = True

    def _display(self, percent: int, text: str) -> None:
        bundle = {
            "text/html": f'<progress max="100" value="{percent}"></progress> {html.escape(text)}',
            "text/plain": f"{percent}% {text}",
        }
        if self.display:
            self.display.update(bundle, raw=True)
        else:
            self.display = sys.modules["IPython"].display.display(bundle, raw=True, display_id=True)

    def make_room(self) -> None:
        """For a line of text on the terminal."""
        if self.on_terminal:
            print("\r\033[K", end="", file=sys.stderr)
        self.on_terminal = False

    def finish(self) -> None:
        if self.display:
            self._display(100, "Done")
