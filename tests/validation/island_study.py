"""Neutral markers on islands that exchange migrants, as both theory and rivals are shown them."""

from dataclasses import dataclass

import exact
from laboratory import wright_fisher

import skerry


@dataclass(frozen=True)
class IslandStudy:
    islands: int
    mutation: float
    markers: int
    rows: range
    topology: str = "complete"
    size: int = 50
    replicates: int = 20

    def run(self, laboratory, migrants):
        config = wright_fisher(
            self.size,
            self.islands,
            self.rows[-1],
            every=self.rows.step,
            markers=self.markers,
            mutation=self.mutation,
            topology=self.topology,
            probability=migrants / self.size,
        )
        stats = laboratory.replicates(config, self.replicates)
        return stats[["allele_count", "population"]].sel(tick=list(self.rows)).load()

    def diversities(self, laboratory, migrants):
        """Each replicate's heterozygosity within islands and between them."""
        stats = self.run(laboratory, migrants)
        within = skerry.heterozygosity(stats).mean("island")
        between = within / (1 - skerry.fst(stats))
        return [values.mean("tick", skipna=False).values for values in (within, between)]

    def moves(self, migrants):
        return getattr(exact, self.topology)(self.islands, migrants / self.size)

    def model(self, migrants):
        return exact.IslandModel(self.size, self.moves(migrants), self.mutation)
