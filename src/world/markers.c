#include "world/markers.h"

#include "base/maths.h"

const sk_field sk_marker_fields[] = {
    {SK_FIELD(sk_markers, count, SK_INT), "64", "How many markers each creature has.", 0, 65536,
     NULL, SK_SHAPE},
    {SK_FIELD(sk_markers, mutation, SK_REAL), "0.0001",
     "Chance that one copy of a marker changes allele.", 0, 1, "per birth", SK_LIVE},
    {0}};

void sk_markers_found(const sk_markers *markers, uint64_t *child, sk_random *random)
{
    size_t words = sk_marker_words(markers);
    for (size_t i = 0; i < 2 * words; i++) {
        int64_t bits = sk_min(64, markers->count - (int64_t)(i % words) * 64);
        child[i] = sk_random_bits(random) >> (64 - bits);
    }
}

void sk_markers_mutate(const sk_markers *markers, uint64_t *creatures, uint32_t count,
                       sk_random *random)
{
    uint64_t per_copy = (uint64_t)markers->count;
    uint64_t sites = 2 * per_copy * count;
    /* One draw settles most births: it is the one that sk_random_gap would take, and a draw above
     * the expected number of mutations always puts the first of them past the end. */
    sk_random before = *random;
    if (sk_random_unit(random) >= (double)sites * markers->mutation) {
        return;
    }
    *random = before;
    for (uint64_t site = 0;; site++) {
        uint32_t gap = UINT32_MAX;
        while (gap == UINT32_MAX && site < sites) {
            site += gap = sk_random_gap(random, markers->mutation);
        }
        if (site >= sites) {
            return;
        }
        uint64_t marker = site % per_copy;
        creatures[site / per_copy * sk_marker_words(markers) + marker / 64] ^= 1ULL << marker % 64;
    }
}

void sk_markers_inherit(const sk_markers *markers, uint64_t *child, const uint64_t *mother,
                        const uint64_t *father, sk_random *random)
{
    sk_markers_combine(sk_marker_words(markers), child, mother, father, random);
    sk_markers_mutate(markers, child, 1, random);
}

/* Counts in bytes, eight markers to a word, over few enough copies that no byte overflows. */
static void count_word(const uint64_t *copies, size_t stride, size_t count, double *totals,
                       int64_t markers)
{
    uint64_t sums[8] = {0};
    for (size_t i = 0; i < count; i++) {
        for (int bit = 0; bit < 8; bit++) {
            sums[bit] += copies[i * stride] >> bit & 0x0101010101010101;
        }
    }
    for (int marker = 0; marker < markers; marker++) {
        totals[marker] += (double)(sums[marker % 8] >> (marker / 8 * 8) & 0xff);
    }
}

void sk_markers_count(const sk_markers *markers, const uint64_t *creatures, uint32_t count,
                      double *totals)
{
    int64_t words = (int64_t)sk_marker_words(markers);
    int64_t copies = 2 * (int64_t)count;
    for (int64_t first = 0; first < copies; first += UINT8_MAX) {
        for (int64_t word = 0; word < words; word++) {
            count_word(creatures + first * words + word, (size_t)words,
                       (size_t)sk_min(UINT8_MAX, copies - first), totals + word * 64,
                       sk_min(64, markers->count - word * 64));
        }
    }
}
