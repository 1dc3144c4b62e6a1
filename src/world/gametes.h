/* The meioses of a whole generation, for a genome with chromosomes. */
#ifndef SK_WORLD_GAMETES_H
#define SK_WORLD_GAMETES_H

#include "base/cpu.h"
#include "world/genome.h"

typedef struct {
    const sk_genome *genome;
    uint64_t *young;         /* the genes of `count`, one after another */
    const uint64_t *parents; /* likewise, by slot */
    const sk_couple *couples;
    uint32_t count;
    sk_random *random;
} sk_meioses;

/* Gives the same bits as sk_meiosis in each couple's mother and then its father. */
void sk_gametes_make(const sk_meioses *batch, sk_simd simd);

#endif
