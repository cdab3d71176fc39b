"""Time inside the encoder. As a program, it is ``whichsense`` and prints those seconds last."""

import atexit
import time

from whichsense.runtime import Network


def watch(inside: list[float]) -> None:
    """Add the seconds of each pass from now on to the list."""
    network = Network.__call__

    def timed(self: Network, **inputs: object) -> object:
        started, outputs = time.perf_counter(), network(self, **inputs)
        if "near" not in inputs:  # which the part-of-speech tagger has
            inside.append(time.perf_counter() - started)
        return outputs

    Network.__call__ = timed


if __name__ == "__main__":
    from whichsense.cli import main

    passes: list[float] = []
    watch(passes)
    atexit.register(lambda: print(sum(passes)))
    main()
