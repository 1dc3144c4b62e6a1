/* A bare island with creatures of a chosen genome, for tests of one rule at a time. */
#ifndef SK_TESTS_BIOCHEM_LAB_H
#define SK_TESTS_BIOCHEM_LAB_H

#include "fixture.h"
#include "kinds/biochem/biochem.h"

/* A full-sized brain that passes signals unchanged and keeps nothing from one update to the next.
 * In perception, drives start at 0, verbs at 16, senses at 32 and attention at 64. */
#define LOBES                                                                                      \
    "{'gene':'lobe','lobe':'perception','width':112},"                                             \
    "{'gene':'lobe','lobe':'drive','width':16,'copied':'exclusive'},"                              \
    "{'gene':'lobe','lobe':'source','width':40,'leak':255},"                                       \
    "{'gene':'lobe','lobe':'verb','width':16,'copied':'exclusive'},"                               \
    "{'gene':'lobe','lobe':'noun','width':40},"                                                    \
    "{'gene':'lobe','lobe':'sense','width':32,'copied':'yes'},"                                    \
    "{'gene':'lobe','lobe':'decision','width':16,'susceptibility':24},"                            \
    "{'gene':'lobe','lobe':'attention','width':40,'copied':'yes'},"                                \
    "{'gene':'lobe','lobe':'concept','width':40,'height':16}"

enum { BERRY = SK_BIO_FIRST_PLANT, NIGHTSHADE };

/* A 32 x 32 island where nothing grows, with one female at (10, 10). `genes` are the items of the
 * genome's list, or NULL for the founder. `species` is further keys, each after a comma. */
fixture *lab_open(const char *genes, const char *species);

/* Returns its slot. Views from lab_self do not outlast this. */
uint32_t lab_add(fixture *world, int32_t x, int32_t y, unsigned sex);

sk_bio_self lab_self(fixture *world, uint32_t slot);
uint32_t lab_cell(const fixture *world, int32_t x, int32_t y);
void lab_plant(fixture *world, int32_t x, int32_t y, unsigned object);

/* One waking brain update, with learning. */
unsigned lab_think(const sk_bio_self *self, unsigned forced);

/* Every byte at random, after a prefix of genes that is left alone. */
void lab_randomise(sk_bio_genome *genome, uint32_t kept, uint32_t count, sk_random *random);

#endif
