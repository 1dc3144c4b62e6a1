/* Giving each mother of a generation a father who is of her taxon, and to her liking. */
#ifndef SK_WORLD_FATHERS_H
#define SK_WORLD_FATHERS_H

#include "world/island.h"
#include "world/lots.h"

/* The couples were drawn by `lots`. Afterwards each father is one of his mate's taxon, drawn in
 * proportion to his fitness times sk_mate_chance. That may be the mother herself, so none goes
 * without. */
void sk_fathers_match(const sk_population *population, const sk_lots *lots, sk_couple *couples,
                      uint32_t count, sk_random *random);

#endif
