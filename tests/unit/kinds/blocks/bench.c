#include "bench.h"

#include <string.h>

#include "world/creature.h"

fixture *bench_open(int32_t width, int32_t height, const char *more)
{
    return fixture_open(
        "{'world': {'width': 9, 'height': 9, 'plants': {"
        "  'berry': {'energy': 60, 'rate': 0, 'lifespan': 0},"
        "  'nightshade': {'energy': -60, 'rate': 0, 'lifespan': 0}}},"
        "'output': {'every': 0},"
        "'species': {'a': {'kind': 'blocks', 'founders': {'count': 0}, 'energy': {'upkeep': 0},"
        "  'blocks': {'width': %d, 'height': %d, 'variation': 0, 'block_cost': 0,"
        "             'action_cost': 1, 'step_cost': 3, 'bite_cost': 5, 'reward_scale': 30},"
        "  'traits': {'speed': {'cost': 0, 'variation': 0}, 'sight': {'cost': 0, 'variation': 0},"
        "             'learning_rate': {'variation': 0}, 'lifespan': {'initial': 1e6},"
        "             'relaxation': {'initial': 0, 'variation': 0}}%s}}}",
        width, height, more);
}

sk_blocks *bench_settings(const fixture *world)
{
    return world->population->species->settings;
}

sk_blocks_mind bench_mind(const fixture *world, uint32_t slot)
{
    return sk_blocks_open(bench_settings(world), sk_mind_at(world->population, slot));
}

sk_blocks_levels *bench_levels(const fixture *world, uint32_t slot)
{
    static sk_blocks_levels levels;
    sk_circuit_unfold(bench_settings(world), sk_mind_at(world->population, slot), &levels);
    return &levels;
}

void bench_rewire(fixture *world, uint32_t slot, const sk_blocks_levels *levels)
{
    sk_creature creature = sk_creature_at(world->population, slot);
    sk_circuit_wire(bench_settings(world), creature.mind);
    sk_circuit_fold(bench_settings(world), creature.mind, levels);
    sk_creature_settle(world->population->species, creature);
}

sk_body *bench_body(const fixture *world, uint32_t slot)
{
    return sk_body_at(world->population, slot);
}

uint32_t bench_cell(const fixture *world, int32_t x, int32_t y)
{
    return sk_cell_at(&world->island->grid, x, y);
}

uint32_t bench_add(fixture *world, int32_t x, int32_t y)
{
    uint32_t slot = fixture_add(world, 0, x, y);
    memset(sk_mind_at(world->population, slot), 0, world->population->species->mind_size);
    bench_body(world, slot)->heading = SK_EAST;
    bench_wire(world, slot, 0, SK_BLOCK_NOTHING, 0);
    return slot;
}

void bench_wire(fixture *world, uint32_t slot, uint32_t block, sk_block_type type, float weight)
{
    sk_blocks_mind mind = bench_mind(world, slot);
    sk_blocks_levels *levels = bench_levels(world, slot);
    size_t at = sk_weight_at(block, FROM_WEST);
    mind.types[block] = (uint8_t)type;
    mind.innate[at] = levels->live[at] = weight;
    bench_rewire(world, slot, levels);
}

static void scramble(fixture *world)
{
    sk_random *random = sk_creature_stream(world->population);
    const sk_blocks *blocks = bench_settings(world);
    for (uint32_t slot = 0; slot < world->population->living.count; slot++) {
        sk_blocks_mind mind = bench_mind(world, slot);
        double share = sk_random_between(random, 0, 50.0 / blocks->count);
        for (uint32_t block = 0; block < blocks->count; block++) {
            uint32_t type = sk_random_below(random, SK_BLOCK_TYPES + 4);
            type = type < SK_BLOCK_TYPES ? type : SK_BLOCK_NEURON;
            mind.types[block] = (uint8_t)(sk_random_chance(random, share) ? type : 0);
            mind.plants[block] = (uint8_t)sk_random_below(random, 3);
        }
        sk_circuit_wire(blocks, sk_mind_at(world->population, slot));
        sk_creature_settle(world->population->species, sk_creature_at(world->population, slot));
    }
}

fixture *bench_crowd(sk_simd simd, int side, const char *more)
{
    fixture *world = fixture_open(
        "{'world': {'width': 20, 'height': 17, 'climate': {'day_length': 7, 'temperature': 27},"
        "  'plants': {'berry': {'cues': ['red', 'tall'], 'rule': 'red or tall'},"
        "             'nightshade': {'energy': -60, 'cues': ['tall']}}},"
        "'output': {'every': 0},"
        "'species': {'a': {'kind': 'blocks', 'founders': {'count': 150}, 'energy': {'upkeep': 0},"
        "  'blocks': {'width': %d, 'height': %d, 'variation': 0.6, 'passes': %d, 'bite_energy': 2,"
        "             'bite_cost': 0.3, 'step_cost': 0.1, 'eject_energy': 1, 'healing_time': 9},"
        "  'learning': {'inherit_acquired': 0.5},"
        "  'traits': {'sight': {'variation': 3}, 'speed': {'variation': 1}}%s}}}",
        side, side, 1 + side % 3, more);
    world->config.plan.model.simd = simd;
    bench_settings(world)->wide = simd == SK_SIMD_AVX512;
    scramble(world);
    return world;
}
