"""Usage: beside_others.py CONFIG OUT MODULE...

Imports the modules in that order, and uses the engine between uses of h5py and netCDF4, each of
which has an HDF5 of its own. Prints the digest at tick 4.
"""

import importlib
import sys

config, out, *names = sys.argv[1:]
modules = {}
for name in names:
    modules[name] = importlib.import_module(name)
    if name == "skerry":
        sim = modules[name].Simulation(config)
        sim.step(2)
h5py, netcdf, skerry = (modules[name] for name in ("h5py", "netCDF4", "skerry"))

with h5py.File(f"{out}.h5", "w") as ours, netcdf.Dataset(f"{out}.nc", "w") as theirs:
    sim.save(out)
    ours["tick"] = theirs.tick = sim.tick
with h5py.File(f"{out}/stats.h5") as ours, netcdf.Dataset(f"{out}/stats.h5") as theirs:
    assert ours["population"][0].sum() == theirs["population"][0].sum() > 0
loaded = skerry.Simulation.load(out)
loaded.step(2)
print(loaded.digest)
