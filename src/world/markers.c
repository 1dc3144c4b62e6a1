#include "world/markers.h"

#include "base/maths.h"

const sk_field sk_marker_fields[] = {
    {SK_FIELD(sk_markers, count, SK_INT), "64", "How many markers each creature has.", 0, 65536,
     NULL, SK_SHAPE},
    {SK_FIELD(sk_markers, mutation, SK_REAL), "0.0001",
     "Chance that one copy of a marker changes allele.", 0, 1, "per birth", SK_LIVE},
    {0}};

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

void sk_markers_count(const sk_genome *genome, const uint64_t *genes, uint32_t count,
                      double *totals)
{
    const sk_track *markers = &genome->tracks[0];
    int64_t copies = 2 * (int64_t)count;
    for (int64_t first = 0; first < copies; first += UINT8_MAX) {
        for (int64_t word = 0; word < markers->words; word++) {
            count_word(genes + first * genome->words + word, genome->words,
                       (size_t)sk_min(UINT8_MAX, copies - first), totals + word * 64,
                       sk_min(64, markers->count - word * 64));
        }
    }
}
