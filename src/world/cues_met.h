/* Each cue as a creature last met it, which the world keeps in its body's flags for last(). */
#ifndef SK_WORLD_CUES_MET_H
#define SK_WORLD_CUES_MET_H

#include "world/island.h"
#include "world/terrain_relief.h"

static inline unsigned sk_cues_met(const sk_body *body)
{
    return body->flags >> SK_CUES_AT;
}

/* Returns all the cues as it has now last met them. */
static inline unsigned sk_cues_note(sk_body *body, unsigned shown, unsigned on)
{
    body->flags = (uint8_t)((body->flags & ~(shown << SK_CUES_AT)) | on << SK_CUES_AT);
    return sk_cues_met(body);
}

/* A newcomer has met nothing, and must not be able to count on what a rule takes for that. */
static inline void sk_cues_guess(const sk_population *population, uint32_t slot)
{
    unsigned all = (1U << population->island->model->cue_count) - 1;
    uint64_t id = (uint64_t)population->living.lives[slot].id;
    sk_cues_note(sk_body_at(population, slot), all,
                 sk_relief_noise((uint32_t)(id >> 32), (uint32_t)id) >> 16 & all);
}

#endif
