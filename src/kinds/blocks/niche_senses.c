/* Hiding from the sensors of plants those that do not suit a creature. `distance` and `type` have
 * been read by now, so they still see them. */
#include <string.h>

#include "kinds/blocks/batch.h"

/* The cell of what each lane saw that way, if it is a plant, or else the lane's own. */
SK_ALWAYS_INLINE void find_plants(const sk_batch *restrict batch, unsigned way,
                                  uint32_t *restrict cells)
{
    const sk_facts *facts = &batch->facts;
    const int32_t stride = batch->view.grid->stride;
    const unsigned turn = sk_way_turn(way);
    uint32_t distances[SK_BATCH];
    SK_EACH_LANE
    {
        int32_t to = (int32_t)((facts->headings[i] + turn) % SK_DIRECTIONS);
        int32_t east = ((to > SK_NORTH) & (to < SK_SOUTH)) - (to > SK_SOUTH);
        int32_t south = ((to > SK_EAST) & (to < SK_WEST)) - ((to < SK_EAST) | (to > SK_WEST));
        int32_t content = batch->contents[way][i];
        float nearness = batch->nearness[way][i] + (float)(content == 0);
        distances[i] =
            (uint32_t)((int32_t)(1 / nearness + 0.5F) & -((content != 0) & (content <= SK_PLANT)));
        cells[i] = facts->cells[i] + distances[i] * (uint32_t)(south * stride + east);
    }
    /* Only on an island that wraps can a plant be seen across an edge. */
    for (size_t i = 0; batch->view.grid->wraps && i < SK_BATCH; i++) {
        cells[i] = sk_view_glimpsed(&batch->view, facts->cells[i], facts->headings[i] + turn,
                                    distances[i]);
    }
}

SK_ALWAYS_INLINE void overlook(sk_batch *restrict batch, unsigned way, const float *restrict values,
                               const float *restrict traits)
{
    const float tolerance = batch->population->species->feeding.tolerance;
    SK_EACH_LANE
    {
        batch->contents[way][i] &= -(int32_t)sk_niche_suits(values[i], traits[i], tolerance);
    }
}

/* All the values are fetched before any is used, so that their loads overlap. */
SK_ALWAYS_INLINE void sense_niches(sk_batch *batch)
{
    const float *niches = batch->population->island->plants.niches;
    const int32_t trait = batch->population->species->feeding.trait;
    _Alignas(SK_CACHE_LINE) uint32_t cells[SK_WAYS][SK_BATCH];
    _Alignas(SK_CACHE_LINE) float values[SK_WAYS][SK_BATCH], traits[SK_BATCH] = {0};
    memcpy(cells[SK_HERE], batch->facts.cells, sizeof cells[SK_HERE]);
    for (unsigned way = SK_AHEAD; way < SK_WAYS; way++) {
        find_plants(batch, way, cells[way]);
    }
    for (size_t i = 0; i < batch->count; i++) {
        traits[i] = sk_batch_traits(batch, i)[trait];
    }
    for (unsigned way = 0; way < SK_WAYS; way++) {
        SK_EACH_LANE
        {
            values[way][i] = niches[cells[way][i]];
        }
    }
    for (unsigned way = 0; way < SK_WAYS; way++) {
        overlook(batch, way, values[way], traits);
    }
    SK_EACH_LANE
    {
        batch->readings[SK_BLOCK_MOUTH][i] *= (float)(batch->contents[SK_HERE][i] != 0);
    }
}

SK_FOR_EACH_WIDTH(sk_blocks_sense_niches, sense_niches, sk_batch *)
