"""For measures and plots that need one run or simulation, and not only statistics."""

from __future__ import annotations

from skerry.errors import SkerryError
from skerry.run import Run
from skerry.simulation import Simulation

One = Run | Simulation


def only_one(run: object) -> One:
    """For what needs a config, which a sweep or a selection lacks."""
    if not isinstance(run, Run | Simulation):
        raise SkerryError(
            "this needs one run, from skerry.open or sweep.run, or a Simulation, "
            f"not {type(run).__name__}"
        )
    return run


def only_run(run: object) -> Run:
    """For what needs a folder. A simulation's lasts for as long as the result is kept."""
    one = only_one(run)
    return one if isinstance(one, Run) else one._saved()
