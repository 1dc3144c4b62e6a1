/* The tables that a replay is drawn from. skerry/replay.h lists their arrays. */
#ifndef SK_SIM_SCENE_H
#define SK_SIM_SCENE_H

#include "sim/live.h"
#include "skerry/replay.h"

/* scene_map.c */
sk_table *sk_scene_map(const sk_simulation *live);

/* scene.c. The table is the caller's to free, however this ends. */
sk_status sk_scene_take(const sk_sim *sim, const sk_scene_options *options, sk_table **table,
                        sk_error *error);

/* Adds an array of zeros, and returns its values. */
void *sk_scene_add(sk_table *table, const char *name, sk_number type, size_t count);

#endif
