/* An empty island on which tests place rabbits, foxes and flowers one by one. */
#ifndef SK_TESTS_MEADOW_H
#define SK_TESTS_MEADOW_H

#include "fixture.h"
#include "kinds/process/scheduler.h"

enum { FOX, RABBIT };
enum { FLOWER, TOADSTOOL };
enum { FULL = 600, RIPE = 125 /* an age at which a female is mature and most willing */ };

/* Rabbits have a speed of 1, look every tick and do not idle about. The two texts add settings to
 * the species and to its `process` group, and each ends with a comma or is empty. */
fixture *meadow_open(const char *rabbit, const char *process);

/* The settings of the rabbits, to change. */
sk_process_settings *meadow_settings(fixture *world);

/* A newborn of this sex and energy. The view lasts until one of its species dies. */
sk_process_self meadow_add(fixture *world, uint32_t species, sk_point at, int sex, int32_t energy);

uint32_t meadow_cell(const fixture *world, int32_t x, int32_t y);
void meadow_plant(fixture *world, int32_t x, int32_t y, int type);
void meadow_flood(fixture *world, int32_t x, int32_t y);
sk_population *meadow_rabbits(fixture *world);

#endif
