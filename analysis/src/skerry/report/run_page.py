"""The page about one run."""

from __future__ import annotations

from collections.abc import Callable
from contextlib import suppress
from functools import partial

import pandas as pd
import xarray as xr
from matplotlib.axes import Axes

from skerry import ecology, genetics, geography, lineage, plot
from skerry._display import counted
from skerry._select import recorded, thinned
from skerry.errors import NotRecordedError, SkerryError
from skerry.plot.chart import MOST_OUTLINED
from skerry.report.clip import add_clip
from skerry.report.findings import Change, changed_traits, findings, idle_in
from skerry.report.page import MOST_TABLE_ROWS, Page
from skerry.report.sea import add_sea
from skerry.report.speciation import add_speciation, follow_all, speciation_findings
from skerry.report.taxa import add_taxa
from skerry.report.viewer import add_viewer
from skerry.run import Run
from skerry.speciation import Speciation

_MOST_TRAITS = 6
# Each takes about half a gigabyte.
_MOST_LOGGED, _MOST_SURVIVORS = 5_000_000, 500_000
_TREE_ISLANDS = 6


def run_page(run: Run) -> Page:
    kinds = ", ".join(f"{name} ({one['kind']})" for name, one in run.config["species"].items())
    size = f"{counted(len(run.islands), 'island')} · {counted(run.config['ticks'], 'tick')}"
    page = Page(run.folder.name, f"{kinds} · {size} · seed {run.config['seed']} · {run.status}")
    page.section("What happened")
    histories = follow_all(run)
    page.findings([*findings(run), *speciation_findings(run, histories)])
    page.section("The archipelago")
    _archipelago(page, run)
    species = [] if run.tick is None else run.stats["species"].values.tolist()
    changes = {name: changed_traits(run.stats.sel(species=name)) for name in species}
    add_viewer(page, run, [change[0] for traits in changes.values() for change in traits])
    add_clip(page, run)
    page.section("The sea")
    add_sea(page, run)
    for name in species:
        _species(page, run, name, changes[name], histories.get(name))
    page.section("How it was made")
    attrs = run.stats.attrs
    page.text(
        f"Skerry {attrs.get('skerry_version')} ({attrs.get('skerry_commit')}), "
        f"model version {attrs['model_version']}."
    )
    page.listing("The resolved config", attrs["config"])
    return page


def _archipelago(page: Page, run: Run) -> None:
    if len(run.islands) <= MOST_OUTLINED:
        page.figure(
            lambda ax: plot.archipelago(run, ax=ax),
            "The islands, coloured by their first habitat. An arc's width is the number of "
            "landings along that route; it bends to the traveller's right.",
            (9, 7),
        )
        return
    placing = ""
    if not geography.has_positions(run.islands):
        placing = " They have no positions, and are laid out in rows by number."
    if run.tick is None or run.islands["habitat"].nunique() > 1:
        page.figure(
            lambda ax: plot.archipelago(run, flows=False, ax=ax),
            f"The islands, coloured by their first habitat.{placing}",
            (9, 7),
        )
    if run.tick is not None:
        alive = run.stats["population"].isel(tick=-1).sum("species")
        alive = genetics.described(alive, "population", units="creatures")
        page.figure(
            lambda ax: plot.archipelago(run, alive, flows=False, ax=ax),
            f"The islands, coloured by their population at tick {run.tick:,}.{placing}",
            (9, 7),
        )


def _species(
    page: Page, run: Run, name: str, changes: list[Change], history: Speciation | None
) -> None:
    stats = run.stats.sel(species=name)
    sections: dict[str, Callable[[Page, xr.Dataset], None]] = {
        "Evolution and learning": _meals,
        "Puzzles": _puzzles,
        "Fitness": _fitness,
        "Populations": _populations,
        "Taxa": partial(add_taxa, run),
        "Biospecies": partial(add_speciation, run, history),
        "Traits": partial(_traits, changes),
        "Migration and markers": partial(_migration, run),
        "Descent": partial(_descent, run),
        "Islands at the last row": _islands,
    }
    for heading, fill in sections.items():
        page.section(heading if run.stats.sizes["species"] == 1 else f"{name}: {heading.lower()}")
        with suppress(NotRecordedError):
            fill(page, stats)


def _meals(page: Page, stats: xr.Dataset) -> None:
    if not ecology.poison_share(stats).fillna(0).any():
        return
    page.figure(
        lambda ax: plot.poison(thinned(recorded(stats, "meals_by_age")), ax=ax),
        "Poison's share of meals through time. The dark line pools all islands. A fall over many "
        "lifetimes is evolution.",
    )
    page.figure(
        lambda ax: plot.poison_by_age(stats, ax=ax),
        "Poison's share of meals by age. A fall along a line comes from learning, and from the "
        "early deaths of poor choosers; a fall at birth, from line to line, is inherited.",
    )


def _puzzles(page: Page, stats: xr.Dataset) -> None:
    if "right_underfoot" in stats:
        page.figure(
            lambda ax: plot.skills(thinned(recorded(stats, "right_underfoot")), ax=ax),
            "Skill at each plant that has a rule: the chance of eating one that feeds, less the "
            "chance of eating one that harms. A guess scores 0, and no mistake scores 1.",
        )


def _fitness(page: Page, stats: xr.Dataset) -> None:
    name = "optimiser_best_fitness"
    best = thinned(recorded(stats, name))[name]
    if best.notnull().any():
        page.figure(lambda ax: plot.by_island(best, ax=ax), "The best fitness on each island.")


def _populations(page: Page, stats: xr.Dataset) -> None:
    page.figure(
        lambda ax: plot.populations(thinned(stats), ax=ax), "The population of each island."
    )
    page.figure(lambda ax: plot.deaths(stats, ax=ax), "Deaths by cause, on all islands and at sea.")


def _traits(changes: list[Change], page: Page, stats: xr.Dataset) -> None:
    idle = idle_in(stats)
    for name, first, last in changes[:_MOST_TRAITS]:
        drifts = " It has no effect in this run." * (name in idle)
        page.figure(
            partial(_draw_trait, stats, name),
            f"The distribution of {name.replace('_', ' ')} over all islands. "
            f"Its mean went from {first:.3g} to {last:.3g}.{drifts}",
            (6.4, 3.2),
        )


def _draw_trait(stats: xr.Dataset, name: str, ax: Axes) -> None:
    plot.trait(stats, name, ax=ax)


def _migration(run: Run, page: Page, stats: xr.Dataset) -> None:
    several = stats.sizes["island"] > 1
    if several:
        page.figure(lambda ax: plot.migration(stats, ax=ax), "How voyages ended.")
    if not stats["marker_count"]:
        return
    linked = " The species is clonal, so selection drags its markers along." * bool(stats["clonal"])
    page.figure(
        lambda ax: plot.by_island(
            genetics.heterozygosity(thinned(recorded(stats, "allele_count"))), ax=ax
        ),
        f"Heterozygosity of the neutral markers.{linked}",
    )
    if several:
        habitats = pd.factorize(run.islands["habitat"])[0]
        grouped = ", grouped by first habitat" * bool(habitats.max() > 0)
        page.figure(
            lambda ax: plot.fst_matrix(stats.isel(island=habitats.argsort(kind="stable")), ax=ax),
            f"Hudson's Fst between islands at the last row with markers{grouped}.{linked}",
            (6.4, 4.8),
        )


def _descent(run: Run, page: Page, stats: xr.Dataset) -> None:
    name = str(stats["species"].item())
    if stats.sizes["label"] > 1:
        page.figure(lambda ax: plot.ancestry(stats, ax=ax), "Ancestry from each labelled group.")
    _muller(page, run, name)
    _tree(page, run, name, int(stats["population"][-1].sum()))


def _muller(page: Page, run: Run, name: str) -> None:
    if (rows := lineage.length(run.folder)) > _MOST_LOGGED:
        page.text(f"The Muller plot is left out: the log has {rows:,} rows. plot.muller draws it.")
        return
    page.figure(
        lambda ax: plot.muller(run, name, ax=ax),
        "A Muller plot. Each maternal clade's share of births is drawn inside the clade that it "
        "came from; small ones are grey. Shades only tell clades apart.",
    )


def _tree(page: Page, run: Run, name: str, alive: int) -> None:
    # Survivors drawn from thousands of islands would share no ancestors to show.
    whole = len(run.islands) <= MOST_OUTLINED and alive <= _MOST_SURVIVORS
    first = None if whole or len(run.islands) <= _TREE_ISLANDS else _TREE_ISLANDS
    try:
        tree = run._phylogeny(name, None, first)
    except NotRecordedError:
        return
    except SkerryError as error:
        page.text(f"The survivors' tree is left out: {error}")
        return
    where = f" on the first {first} islands" if first else ""
    page.figure(
        lambda ax: plot.phylogeny(tree, ax=ax),
        f"The maternal tree of survivors{where} at tick {tree.tick:,}. "
        "A change of colour is a migration.",
    )


def _islands(page: Page, stats: xr.Dataset) -> None:
    count, stats = stats.sizes["island"], stats.isel(island=slice(MOST_TABLE_ROWS))
    last = stats.isel(tick=-1)
    columns = {"island": stats["island"].values}
    for heading, name in {"population": "population", "mean generation": "generation_mean"}.items():
        with suppress(NotRecordedError):
            columns[heading] = recorded(last, name)[name].values
    with suppress(NotRecordedError):
        columns["heterozygosity"] = genetics.heterozygosity(last).values
    with suppress(NotRecordedError):
        realised = ecology.realised_migration(stats)
        columns["generation time (ticks)"] = realised["generation_time"].values
        columns["landings a generation"] = realised["migrants"].values
        columns["births to immigrants (%)"] = 100 * realised["gene_flow"].values
    page.table(pd.DataFrame(columns), count)
