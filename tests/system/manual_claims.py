"""What each illustrated page says of its figure, as Python to run after the page's own."""

CLAIMS = {
    "first-experiment": """
def percent(values, treatment):
    return 100 * values.sel(treatment=treatment).mean("replicate").values

born_to_immigrants = skerry.realised_migration(late)["gene_flow"].mean("island")
assert percent(everyone, "instinct")[2:].round().tolist() == [17, 39]
assert percent(natives, "instinct")[[0, 2, 3]].round(1).tolist() == [0.5, 0.7, 5.5]
learners = percent(natives, "learning")
assert (learners > percent(natives, "instinct")).all()
assert (learners.min().round(), learners.max().round()) == (4, 13)
assert percent(born_to_immigrants, "instinct")[2] < 0.1
assert percent(born_to_immigrants, "alike")[2].round() == 31
for measure in (everyone, natives):
    assert percent(measure, "alike").max() < percent(measure, "alike")[0] + 1
""",
    "local-adaptation": """
little, much = ([bar.get_height() for bar in ax.patches] for ax in axes)
assert min(little[:2]) > 0 > max(little[2:])
local, local_natives, foreign, foreign_natives = much
assert abs(local - foreign) < 0.2 * local
assert local_natives > 0 > foreign_natives
""",
    "rescue": """
end = stats.isel(tick=-1, species=0)
assert (end["population"][:6] == 0).all()
assert (end["population"][6:] > 30).all()
assert (end["ancestry"].sel(label="newcomers")[6:] > 0.9).all()
""",
    "ice-ages": """
for start in (0, 12000):
    assert fst.sel(tick=slice(start + 1600, start + 2600)).mean() > 0.1
    assert fst.sel(tick=slice(start + 6000, start + 10000)).mean() < 0.04
""",
    "biogeography": """
late = run.stats["richness"].sel(tick=slice(3000, None)).mean("tick")
richness = late.values.reshape(5, 4)  # by area and distance
assert (richness[:, :-1] > richness[:, 1:]).all()
assert (richness[-1, :3] > 1.5 * richness[0, :3]).all()
assert richness[-1, 3] < richness[0, 3] and richness[:, 3].max() < 5
""",
    "finches": """
assert history.stats["count"].values[[0, -1]].tolist() == [1, 4]
assert (history.stats["richness"].isel(tick=-1) == 4).sum() > 1
""",
    "selective-sweep": """
assert frequency.sel(tick=20) < 0.9 < frequency.sel(tick=30)
assert diversity[23:27].mean() < 0.5 * min(diversity[:10].mean(), diversity[-10:].mean())
""",
    "memory": """
skill = skerry.skills(run)["skill"].isel(species=0).sel(tick=[5000, 20000])
assert skill.sel(plant="berry").min() > 0.8
assert skill.sel(plant="root").values.round(1).tolist() in ([0, 0.5], [0.1, 0.5])
drawn = parts[parts["creature"] == parts["creature"].iloc[0]]
(lost,) = -drawn.query("silenced == 'sort' and sort == 'neuron'")["effect"]
assert lost > 0.5 * drawn["energy_gained"].iloc[0]
""",
    "own-mind": """
late = skerry.poison_share(sims).sel(tick=slice(500, None))
assert late.sel(treatment="evolving").max() < 0.01
assert abs(late.sel(treatment="control") - 0.2).max() < 0.05
""",
    "rastrigin": """
ends = [line.get_ydata()[-1] for line in ax.lines]
assert min(ends[:3]) > 10 * max(ends[3:])
""",
    "dispersal": """
late = dispersal.sel(tick=slice(1000, None)).mean(["tick", "replicate"])
safe, risky, deadly = late.values
assert safe > 0.4 > risky > deadly
assert deadly.round(1) == 0.1
""",
}
