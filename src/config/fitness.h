/* Reads what the optimiser kind cannot by its own table: its fitness function, and its bounds. */
#ifndef SK_CONFIG_FITNESS_H
#define SK_CONFIG_FITNESS_H

#include "config/reader.h"

/* These do nothing for a species of another kind. The first, before its settings are read, gives it
 * a copy of the kind that also has its function's keys. The second comes after. */
sk_status sk_read_fitness(sk_reader *reader, cJSON *node, sk_species *species, const char *path);
sk_status sk_read_bounds(sk_reader *reader, cJSON *node, sk_species *species, const char *path);

/* Checks a plugin's function against the kind. */
sk_status sk_fitness_check(const sk_fitness *function, sk_error *error);

#endif
