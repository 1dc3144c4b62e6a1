"""Finding the groups that do not exchange genes, and where each came from.

The parts of scipy are named through `scipy`, which then loads them only when they are used.
"""
