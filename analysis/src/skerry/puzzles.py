"""Who solves which of the plants that feed or harm by a rule."""

from __future__ import annotations

from collections.abc import Sequence

import xarray as xr

from skerry._select import Results, measured, recorded
from skerry.ecology import total
from skerry.errors import NotRecordedError
from skerry.genetics import described, ratio

_COUNTS = ("meals", "wrong_meals", "right_underfoot", "wrong_underfoot")


def skills(results: Results, over: str | Sequence[str] = "island") -> xr.Dataset:
    """How well each species follows each plant's rule, pooled `over` some dimensions.

    `hits` is the chance that one who stands on a plant eats it if its rule holds, and
    `false_alarms` is that chance if it does not. `skill` is their difference (Youden's J): 0 for
    any guess, however bold, and 1 for no mistake. `fed` is the share of meals at which the rule
    held. A plant whose rule was never seen to fail has no `false_alarms`, and so no `skill`.
    """
    stats = measured(results)
    if "right_underfoot" not in stats:
        raise NotRecordedError("skills need a plant with cues, and right_underfoot not omitted")
    stats = recorded(stats, *_COUNTS)
    dims = [over] if isinstance(over, str) else list(over)
    dims = [dim for dim in dims if dim in stats.dims or dim not in stats.coords]
    meals, wrong, on_right, on_wrong = (total(stats, name, dims) for name in _COUNTS)
    hits, false_alarms = ratio(meals - wrong, on_right), ratio(wrong, on_wrong)
    measures = [
        described(hits - false_alarms, "skill", "hits less false alarms"),
        described(hits, "hits", "chance of eating a plant whose rule holds"),
        described(false_alarms, "false_alarms", "chance of eating one whose rule does not"),
        described(ratio(meals - wrong, meals), "fed", "share of meals at which the rule held"),
    ]
    return xr.Dataset({measure.name: measure for measure in measures})
