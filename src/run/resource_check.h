/* Refusing at once, and with the figure needed, what cannot fit in memory or on disk. */
#ifndef SK_RUN_RESOURCE_CHECK_H
#define SK_RUN_RESOURCE_CHECK_H

#include "run/footprint.h"

/* Collective. The team's ranks share the islands of `runs` runs, each with this footprint. */
sk_status sk_check_memory(const sk_footprint *footprint, int runs, const sk_team *team,
                          sk_error *error);

/* From one rank. `freed` is what will be removed from `folder` first. */
sk_status sk_check_disk(const sk_disk_need *need, const char *folder, double freed,
                        sk_error *error);

#endif
