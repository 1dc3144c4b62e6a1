/* Smooth random heights, from which both terrain and patches of plants are cut. */
#ifndef SK_WORLD_TERRAIN_RELIEF_H
#define SK_WORLD_TERRAIN_RELIEF_H

#include <stdint.h>

/* Well-mixed bits that depend on a key and a place alone. */
static inline uint32_t sk_relief_noise(uint32_t key, uint32_t place)
{
    uint64_t bits = ((uint64_t)key << 32 | place) * UINT64_C(0x9e3779b97f4a7c15);
    bits = (bits ^ bits >> 32) * UINT64_C(0xd6e8feb86659fd93);
    bits = (bits ^ bits >> 32) * UINT64_C(0xd6e8feb86659fd93);
    return (uint32_t)(bits >> 32);
}

/* Hills about `feature_size` cells across, which join up where a width x height torus does. */
typedef struct {
    uint32_t key;
    int32_t width, height;
    int32_t feature_size;
} sk_relief;

uint32_t sk_relief_height(const sk_relief *relief, int32_t x, int32_t y);

/* Sets chosen[i] to 1 for exactly `wanted` of the lowest heights, and to 0 for the rest. */
void sk_relief_choose_lowest(const uint32_t *heights, uint32_t count, uint32_t wanted,
                             uint8_t *chosen);

#endif
