/* Finding islands where a miss is no error, and so must be cheap. */
#ifndef SK_CONFIG_ISLAND_NAMES_H
#define SK_CONFIG_ISLAND_NAMES_H

#include "archipelago/plan.h"

/* The island with exactly this name, or else the only one whose name reads the same; or NULL. */
const sk_site *sk_island_called(const sk_plan *plan, const char *name);

/* Whether sk_config_find_island would find it. */
bool sk_island_lookup(const sk_plan *plan, const char *name, uint32_t *index);

#endif
