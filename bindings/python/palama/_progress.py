"""A line of progress, which a terminal and a notebook both redraw in place."""

import sys
import time

WIDTH = 24
SECONDS_BETWEEN = 0.2


def is_watched() -> bool:
    is_notebook = "ipykernel" in sys.modules or "marimo" in sys.modules
    return is_notebook or sys.stderr is not None and sys.stderr.isatty()


class Bar:
    def __init__(self, is_shown: bool | None) -> None:
        self.is_shown = is_watched() if is_shown is None else is_shown
        self.started = time.monotonic()
        self.drawn = 0.0
        self.length = 0

    def __call__(self, stage: str, done: int, total: int) -> None:
        now = time.monotonic()
        if not self.is_shown or now - self.drawn < SECONDS_BETWEEN:
            return
        share = min(done / total, 1.0) if total else 0.0
        amount = f"[{'#' * round(share * WIDTH):<{WIDTH}}] {share:4.0%}" if total else f"{done or ''}"
        line = f"{stage} {amount} ({now - self.started:.0f} s)"
        print(f"\r{line:<{self.length}}", end="", file=sys.stderr, flush=True)
        self.drawn, self.length = now, len(line)

    def clear(self) -> None:
        if self.length:
            print(f"\r{'':<{self.length}}\r", end="", file=sys.stderr, flush=True)
            self.length = 0
