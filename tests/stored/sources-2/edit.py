"""Edits a live simulation in every way, and saves it at tick 80: edit.py CONFIG OUT"""

import sys

import skerry

with skerry.Simulation(sys.argv[1]) as simulation:
    simulation.step(40)
    creatures = simulation.creatures()
    finches = creatures[creatures["species"] == "finch"]
    simulation.add(creatures.groupby("species", observed=True).head(1), island="hill")
    simulation.alter(finches.head(2), energy=300, traits={"sight": 3})
    simulation.remove(finches.tail(1))
    simulation.step(40)
    simulation.apply({"at": 290, "islands": ["stack"], "label": "late"})
    simulation.save(sys.argv[2])
