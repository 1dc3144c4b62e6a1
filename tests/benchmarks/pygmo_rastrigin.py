"""pygmo's side of rastrigin.py, which runs this with a Python that has pygmo, and reads its JSON.

pygmo_rastrigin.py '{"algorithm": "sga", "options": {}, "genes": 30, "islands": 8, "size": 32,
                     "interval": 10, "generations": [100], "seeds": [1]}'
"""

import importlib
import json
import sys
import time
from typing import Any

pygmo = importlib.import_module("pygmo")


def archipelago(task: dict[str, Any], seed: int) -> Any:
    """A ring on which, by pygmo's default, each island's best replaces a neighbour's worst."""
    made = pygmo.archipelago(t=pygmo.ring())
    for island in range(task["islands"]):
        own = 1000 * seed + 2 * island
        algorithm = getattr(pygmo, task["algorithm"])
        made.push_back(
            udi=pygmo.thread_island(),
            algo=algorithm(gen=task["interval"], seed=own, **task["options"]),
            prob=pygmo.rastrigin(task["genes"]),
            size=task["size"],
            seed=own + 1,
        )
    return made


def search(task: dict[str, Any], seed: int) -> list[dict[str, float]]:
    began, done, marks = time.process_time(), 0, []
    islands = archipelago(task, seed)
    for generations in task["generations"]:
        # In step: on one core, each would otherwise finish before its neighbours began.
        for _ in range((generations - done) // task["interval"]):
            islands.evolve()
            islands.wait_check()
        done = generations
        marks.append(
            {
                "best": min(float(value[0]) for value in islands.get_champions_f()),
                "evaluations": sum(one.get_population().problem.get_fevals() for one in islands),
                "seconds": time.process_time() - began,
            }
        )
    return marks


if __name__ == "__main__":
    given = json.loads(sys.argv[1])
    found = [search(given, seed) for seed in given["seeds"]]
    print(json.dumps({"version": pygmo.__version__, "searches": found}))
