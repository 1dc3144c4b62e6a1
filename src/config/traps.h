/* What is known to go wrong under version 1's defaults, and not under version 2's. */
#ifndef SK_CONFIG_TRAPS_H
#define SK_CONFIG_TRAPS_H

#include "config/config.h"

/* Adds a note for each that the config is open to. Only `check` asks. */
void sk_config_note_traps(sk_config *config);

#endif
