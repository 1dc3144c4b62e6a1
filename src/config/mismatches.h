/* What is known to go wrong when kinds share islands. Each kind's defaults suit a world of its own.
 */
#ifndef SK_CONFIG_MISMATCHES_H
#define SK_CONFIG_MISMATCHES_H

#include "config/config.h"

/* Adds a warning to the config's notes for each. A run may well mean them, so only `check` asks. */
void sk_config_warn_of_mismatches(sk_config *config);

#endif
