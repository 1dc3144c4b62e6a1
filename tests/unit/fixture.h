/* A config and its first island, for tests that need a world. */
#ifndef SK_TESTS_FIXTURE_H
#define SK_TESTS_FIXTURE_H

#include "config/config.h"
#include "sim/sim.h"
#include "unit.h"

typedef struct {
    sk_config config;
    sk_deme deme;
    sk_sim sim; /* of that one */
    sk_island *island;
    sk_population *population; /* the first species', by name */
    sk_buffer migrants;        /* all who have left */
} fixture;

/* The config is JSON in which ' stands for ". A bad one ends the test program. */
fixture *fixture_open(const char *format, ...) SK_PRINTF(1, 2);
void fixture_close(fixture *world);

/* The message with which such a config is refused; "" if it is not. It lasts until the next call.
 */
const char *fixture_refusal(const char *format, ...) SK_PRINTF(1, 2);

/* Runs one tick, and checks nothing. */
void fixture_step(fixture *world);

/* Runs whole ticks, and checks the island's invariants after each. */
void fixture_tick(fixture *world, int ticks);

/* Adds a founder at (x, y), with the genome of the species' first group, and returns its slot. */
uint32_t fixture_add(fixture *world, uint32_t species, int32_t x, int32_t y);

/* A hash of the island's whole state. */
uint64_t fixture_digest(fixture *world);

/* Replaces the island with what packing and unpacking it gives. */
void fixture_reload(fixture *world);

/* Makes the land of a flat island a plateau, this far above the sea. */
void fixture_raise(fixture *world, float metres);

#endif
