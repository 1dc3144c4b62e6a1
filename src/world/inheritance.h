/* What the young take from their parents, but for their minds: genes, ancestry, taxon and traits.
 *
 * It goes a column at a time, which for many young is several times faster than a child at a time.
 * A single child is a brood of one, for which the compiler drops the loops. */
#ifndef SK_WORLD_INHERITANCE_H
#define SK_WORLD_INHERITANCE_H

#include "world/gametes.h"
#include "world/population.h"

/* `father` is NULL for a clone. Without heredity, the child's traits are left to the caller. */
void sk_inherit_one(const sk_population *population, sk_creature child, const sk_creature *mother,
                    const sk_creature *father, sk_random *random);

/* Fills the first `count` slots of the unborn, one for each couple among those who act. */
void sk_inherit_all(const sk_population *population, const sk_couple *couples, uint32_t count,
                    sk_random *random);

#endif
