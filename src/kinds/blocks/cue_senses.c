/* Reading the cues of the plant underfoot. */
#include "kinds/blocks/batch.h"
#include "world/cues.h"

SK_ALWAYS_INLINE void sense_cues(sk_batch *batch)
{
    const sk_island *island = batch->population->island;
    const uint8_t *cues = island->plants.cues;
    SK_EACH_LANE
    {
        batch->cues_on[i] = cues[batch->facts.cells[i]];
        batch->cues_shown[i] = batch->blocks->cues_shown[batch->contents[SK_HERE][i]];
    }
    for (uint32_t cue = 0; batch->in_fours && cue < batch->blocks->cue_count; cue++) {
        SK_EACH_LANE
        {
            int32_t shown = batch->cues_shown[i] >> cue & 1, on = batch->cues_on[i] >> cue & shown;
            batch->readings[SK_READING_CUES + cue][i] = (float)(2 * on - shown);
        }
    }
}

SK_FOR_EACH_WIDTH(sk_blocks_sense_cues, sense_cues, sk_batch *)
