"""The plot of who solves what."""

from __future__ import annotations

from matplotlib.axes import Axes

from skerry import puzzles
from skerry._select import Results, one_species
from skerry.plot import _style


def skills(results: Results, species: str | None = None, *, ax: Axes | None = None) -> Axes:
    """The skill at each plant that has a rule, through time, over all islands."""
    stats = one_species(_style.one_run(results), species)
    skill = puzzles.skills(stats)["skill"]
    skill = skill if "plant" in skill.dims else skill.expand_dims("plant")
    skill = skill.dropna("plant", how="all")
    ax = _style.axes(ax)
    _style.time_axis(ax)
    ax.set_ylabel("skill (hits less false alarms)")
    if skill.sizes["plant"] == 0:
        return _style.note(ax, "it stood on no plant with a rule")
    ax.axhline(0, color=_style.GREY, linewidth=0.8)
    lines = [
        ax.plot(skill["tick"], skill.isel(plant=index), color=colour, linewidth=1.5)[0]
        for index, colour in enumerate(_style.colours(skill.sizes["plant"]))
    ]
    _style.legend(ax, lines, skill["plant"].values.tolist())
    ax.set_ylim(min(-0.05, float(skill.min()) - 0.02), max(1.02, float(skill.max())))
    return ax
