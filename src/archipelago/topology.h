/* Turning a named topology into routes. */
#ifndef SK_ARCHIPELAGO_TOPOLOGY_H
#define SK_ARCHIPELAGO_TOPOLOGY_H

#include "archipelago/plan.h"

/* Fills plan->routes from plan->migration and the sites. A file's routes are read by the config. */
sk_status sk_topology_build(sk_plan *plan, sk_error *error);

#endif
