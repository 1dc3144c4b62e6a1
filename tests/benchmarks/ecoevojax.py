"""Times the world of EcoEvoJax's paper. python_minds.py runs this with the peer's own Python.

Usage: ecoevojax.py CHECKOUT

For each line of input it times a round, and prints the agent-steps a second.
"""

import importlib
import sys
import time
from pathlib import Path

STEPS = 25
# As in its config.yaml and run.py.
WORLD = {
    "nb_agents": 1000,
    "SX": 400,
    "SY": 200,
    "init_food": 16000,
    "niches_scale": 200,
    "regrowth_scale": 0.002,
    "max_age": 650,
    "time_reproduce": 140,
    "time_death": 200,
    "energy_decay": 0.025,
    "spontaneous_regrow": 0.00005,
}


def main() -> None:
    checkout = Path(sys.argv[1])
    sys.path[:0] = [str(checkout), str(checkout / "evojax")]
    jax = importlib.import_module("jax")
    world = importlib.import_module("source.gridworld").Gridworld(**WORLD)
    state = jax.block_until_ready(world.step(world.reset(jax.random.PRNGKey(0)))[0])
    for _ in sys.stdin:
        start = time.process_time()
        for _ in range(STEPS):
            state = world.step(state)[0]
        jax.block_until_ready(state)
        # It computes every slot, so the dead count too.
        print(STEPS * WORLD["nb_agents"] / (time.process_time() - start), flush=True)


if __name__ == "__main__":
    main()
