/* Crowded tiled islands on several threads. tests/sanitize.sh also runs this under ThreadSanitizer.
 * Tiles are as small as each kind's reach allows, so that one that reaches further is caught. */
#include "base/hash.h"
#include "fixture.h"

#define PLANTS                                                                                     \
    "'berry': {'energy': 150, 'rate': 0.05}, 'clover': {'growth': 'respawn', 'energy': 200, "      \
    "'density': 0.2, 'respawn_time': 5}, 'daisy': {'growth': 'spread', 'energy': 150, "            \
    "'maturity': 10, 'seed_interval': 5, 'seed_radius': 20, 'lifespan': 30}"
#define BLOCKS                                                                                     \
    "'kind': 'blocks', 'blocks': {'width': 8, 'height': 6, 'type_mutation': 0.3}, 'traits': "      \
    "{'lifespan': {'initial': 25}, 'speed': {'initial': 2}}, 'breeding': {'maturity': 2, "         \
    "'energy': 60, 'litter_max': 2, 'gestation': %d}"
#define PROGRAM                                                                                    \
    "'kind': 'program', 'mutation': 5, 'program': {'sun_energy': 200, 'move_cost': 0}, "           \
    "'founders': [{'density': 0.1, 'genome': 'TO0 ENE REP LFN MOV MOV MOV MOV INF LFF VIR'}, "     \
    "{'density': 0.05, 'genome': 'TO0 ENE REP RND MOV MOV MOV MOV MOV LFF ATK'}]"
#define PROCESS                                                                                    \
    "'kind': 'process', 'breeding': {'maturity': 2, 'gestation': 3}, 'traits': {'speed': "         \
    "{'initial': 2}, 'lifespan': {'initial': 40}}, 'process': {'urge_rate': 0.3, 'urge_period': "  \
    "9}"
#define PLANNER                                                                                    \
    "'kind': 'planner', 'breeding': {'maturity': 2, 'energy': 100}, 'traits': {'lifespan': "       \
    "{'initial': 40}}"
#define BIOCHEM                                                                                    \
    "'kind': 'biochem', 'biochem': {'brain_period': 1, 'attention_period': 3, 'slow_period': 5, "  \
    "'bacteria': {'infection': 0.2, 'contagion': 0.5}}"

/* Of the state, the statistics and the lineage. */
static uint64_t outcome(const sk_plan *plan, uint32_t threads, int64_t *births)
{
    sk_sim sim;
    sk_sim_init_whole(&sim, plan);
    sim.threads = threads;
    sk_sim_log_descent(&sim);
    sk_sim_found(&sim);
    while (sim.tick < plan->ticks) {
        sk_sim_step(&sim, plan->ticks, NULL);
    }
    uint64_t hash = sk_sim_digest(&sim);
    for (const sk_deme *deme = sim.demes; deme < sim.demes + sim.count; deme++) {
        sk_error error;
        CU_ASSERT_EQUAL(sk_island_verify(&deme->island, &error), SK_OK);
        hash = sk_hash(deme->rows.data, deme->rows.size, hash);
        const sk_descent *log = (const sk_descent *)deme->island.log.descents.data;
        for (size_t i = 0; i < deme->island.log.descents.size / sizeof *log; i++) {
            hash = sk_hash(&log[i], offsetof(sk_descent, origin) + 1, hash);
            *births += log[i].origin == SK_BORN;
        }
    }
    sk_sim_free(&sim);
    return hash;
}

static void check_threads(fixture *world, int64_t least_births)
{
#ifdef __SANITIZE_THREAD__
    static const uint32_t teams[] = {3}; /* it is slow, and sees a race even where none was lost */
#else
    static const uint32_t teams[] = {2, 3, 8};
#endif
    int64_t births = 0;
    uint64_t alone = outcome(&world->config.plan, 1, &births);
    CU_ASSERT(births >= least_births);
    for (size_t i = 0; i < SK_COUNT(teams); i++) {
        CU_ASSERT_EQUAL(outcome(&world->config.plan, teams[i], &births), alone);
    }
    fixture_close(world);
}

#define WORLD(ticks, islands, world, species)                                                      \
    "{'ticks': " #ticks ", 'islands': {'count': " #islands "}, 'world': {'tile': 1, " world        \
    ", 'plants': {" PLANTS "}}, 'species': {" species "}, 'output': {'every': 7}, "                \
    "'migration': {'interval': 10, 'probability': 0.05, 'travel_time': 3}}"

TEST(blocks_give_the_same_bits_on_any_threads)
{
    check_threads(fixture_open(WORLD(28, 1, "'width': 53, 'height': 49",
                                     "'a': {" BLOCKS ", 'eats': ['a', 'berry', 'clover'], "
                                     "'founders': {'density': 0.4}}"),
                               0),
                  1000);
}

TEST(sexual_blocks_without_heredity_give_the_same_bits_on_any_threads)
{
    check_threads(
        fixture_open(WORLD(10, 1, "'width': 80, 'height': 50, 'edges': 'sea'",
                           "'a': {" BLOCKS ", 'reproduction': 'sexual', 'heredity': false, "
                           "'founders': [{'density': 0.1}, {'density': 0.2}]}"),
                     2),
        300);
}

TEST(programs_give_the_same_bits_on_any_threads)
{
    check_threads(fixture_open(WORLD(60, 1, "'width': 72, 'height': 65", "'a': {" PROGRAM "}")),
                  300);
}

TEST(processes_give_the_same_bits_on_any_threads)
{
    check_threads(
        fixture_open(WORLD(60, 1, "'width': 100, 'height': 73, 'terrain': {'water': 0.1}",
                           "'a': {" PROCESS ", 'founders': {'density': 0.2}}, 'b': {" PROCESS
                           ", 'eats': ['a'], 'spoor': true}")),
        1000);
}

TEST(processes_that_watch_for_predators_give_the_same_bits_on_any_threads)
{
    check_threads(fixture_open(WORLD(40, 1, "'width': 100, 'height': 73",
                                     "'a': {'kind': 'process', 'founders': {'density': 0.2}, "
                                     "'process': {'flight_distance': 3, 'safety_rate': 2}}, "
                                     "'b': {" PROCESS ", 'eats': ['a']}")),
                  10);
}

/* A mother looks around from her own cell, which her suitor has walked to. */
TEST(choosy_processes_with_sterile_hybrids_give_the_same_bits_on_any_threads)
{
    check_threads(
        fixture_open(WORLD(30, 1, "'width': 100, 'height': 73",
                           "'a': {" PROCESS ", 'founders': {'density': 0.2}, 'mating': {'trait': "
                           "'dispersal', 'choosiness': 30}, 'incompatibilities': {'loci': 8, "
                           "'mutation': 0.1, 'chance': 0.3, 'lowers': 'fertility'}}")),
        300);
}

TEST(planners_give_the_same_bits_on_any_threads)
{
    check_threads(
        fixture_open(WORLD(25, 1, "'width': 110, 'height': 60",
                           "'a': {" PLANNER ", 'founders': {'density': 0.15}}, 'b': "
                           "{" PLANNER ", 'eats': ['a'], 'founders': {'density': 0.02}}")),
        300);
}

TEST(biochem_gives_the_same_bits_on_any_threads)
{
    check_threads(fixture_open(WORLD(210, 1, "'width': 70, 'height': 30",
                                     "'a': {" BIOCHEM
                                     ", 'reproduction': 'clonal', 'founders': {'count': 420}}")),
                  10);
}

/* Those who help with a meal are fed by another's turn. */
TEST(kinds_that_share_meals_by_rules_give_the_same_bits_on_any_threads)
{
    check_threads(
        fixture_open("{'version': 2, 'ticks': 20, 'islands': {'count': 1}, 'world': {'tile': 1, "
                     "'width': 90, 'height': 60, 'plants': {'berry': {'energy': 150, 'rate': 0.05, "
                     "'cues': ['red'], 'rule': 'red', 'harm': 0.1}, 'melon': {'energy': 300, "
                     "'rate': 0.05, 'eaters': 2, 'rule': 'last(red)', 'harm': 0.1}}}, 'species': "
                     "{'a': {" BLOCKS ", 'founders': {'density': 0.3}}, 'b': {" PLANNER
                     ", 'founders': {'density': 0.05}}, 'c': {" PROCESS "}}}",
                     0),
        1000);
}

TEST(all_kinds_together_on_several_islands_give_the_same_bits_on_any_threads)
{
    check_threads(
        fixture_open(WORLD(12, 3, "'width': 100, 'height': 30",
                           "'a': {" BLOCKS ", 'eats': ['b', 'c', 'berry']}, 'b': {" PROGRAM
                           "}, 'c': {" PROCESS ", 'eats': ['a', 'd', 'clover']}, 'd': {" PLANNER
                           "}, 'e': {" BIOCHEM ", 'founders': {'count': 20}}, 'f': {'kind': "
                           "'wright_fisher', 'wright_fisher': {'size': 50}}, 'g': {'kind': "
                           "'optimiser', 'optimiser': {'size': 20, 'sum': {'noise': 1}}}"),
                     1),
        1000);
}
