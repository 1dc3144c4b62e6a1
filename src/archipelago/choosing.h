/* Who leaves at a departure. */
#ifndef SK_ARCHIPELAGO_CHOOSING_H
#define SK_ARCHIPELAGO_CHOOSING_H

#include "archipelago/migration.h"
#include "world/population.h"

/* Returns their slots, to be released with free(), and sets *count. */
uint32_t *sk_choose_migrants(const sk_population *population, const sk_migration *migration,
                             sk_random *random, uint32_t *count);

#endif
