/* Checks for when migration.values is `rates`. They do nothing otherwise. */
#ifndef SK_CONFIG_RATES_H
#define SK_CONFIG_RATES_H

#include "config/reader.h"

/* Refuses an island whose routes out add up to more than 1. */
sk_status sk_check_rates(sk_reader *reader);

/* Likewise after each tick's events. Warns of events that rates leave unused, or that override
 * them. */
sk_status sk_check_rate_events(sk_reader *reader);

#endif
