#include "kinds/process/routine.h"

#include <string.h>

#include "kinds/process/lanes.h"

#define BODY(member) SK_BITS_OF(body, sk_body, member)
#define MIND(member) SK_BITS_OF(mind, sk_process_mind, member)
#define MIND_WORD(member) SK_WORD_OF(mind, sk_process_mind, member)
#define MIND_UNIT(member) (1 << SK_SHIFT_OF(sk_process_mind, member))
#define TYPE(member) SK_BITS_OF(type, sk_process_type, member)
#define EACH_LANE(OF)                                                                              \
    {                                                                                              \
        OF(0), OF(1), OF(2), OF(3)                                                                 \
    }

/* Of a mind: the words that hold the clocks, the levels too, and the searches' multipliers too. */
enum { BODY_WORDS = 8, CLOCK_WORDS = 4, LEVEL_WORDS = 8, MIND_WORDS = 16 };
_Static_assert(sizeof(sk_body) == BODY_WORDS * sizeof(int32_t), "a body is two vectors");
_Static_assert(offsetof(sk_process_mind, thirst) == CLOCK_WORDS * sizeof(int32_t), "clocks first");
_Static_assert(offsetof(sk_process_mind, live) <= LEVEL_WORDS * sizeof(int32_t), "then levels");

/* Four creatures. Past the end of a batch the last is repeated, which is harmless because all are
 * read before any is written. */
typedef struct {
    size_t slots[SK_QUAD];
    void *bodies[SK_QUAD], *minds[SK_QUAD];
    void *types[SK_QUAD];
    unsigned processes[SK_QUAD];
} quartet;

SK_ALWAYS_INLINE quartet quartet_at(const sk_creature_arrays *living, size_t first, size_t last)
{
    quartet four;
#pragma GCC unroll 4
    for (size_t lane = 0; lane < SK_QUAD; lane++) {
        size_t slot = four.slots[lane] = first + lane < last ? first + lane : last;
        four.bodies[lane] = living->bodies + slot;
        four.minds[lane] = living->minds + slot * living->mind_stride;
        four.processes[lane] = ((const sk_process_mind *)four.minds[lane])->process;
        four.types[lane] = (void *)&sk_process_types[four.processes[lane]];
    }
    return four;
}

/* The settings, as they are used and where no store can alias them. */
typedef struct {
    const sk_process_settings *settings;
    float urge, thirst, safety, least_thirst, starvation_level, hunger_per_energy;
    int32_t maturity;
} rates;

SK_ALWAYS_INLINE void pass_time(const rates *rate, const quartet *four, const sk_quad_bits *body,
                                sk_quad_bits *mind)
{
#define CYCLE(lane) sk_process_cycle(rate->settings, four->bodies[lane])
    const sk_quad one = sk_quad_all(1);
    sk_quad urge = sk_quad_min((sk_quad)MIND(urge) + rate->urge, one);
    sk_quad thirst =
        sk_quad_max((sk_quad)MIND(thirst) - rate->thirst, sk_quad_all(rate->least_thirst));
    MIND_WORD(urge) =
        (sk_quad_bits)sk_quad_choose(BODY(sex) == SK_FEMALE, (sk_quad)EACH_LANE(CYCLE), urge);
    MIND_WORD(thirst) = (sk_quad_bits)thirst;
    MIND_WORD(safety) = (sk_quad_bits)sk_quad_min((sk_quad)MIND(safety) + rate->safety, one);
}

SK_ALWAYS_INLINE void weigh(const rates *rate, const sk_quad_bits *body, const sk_quad_bits *mind,
                            sk_quad *pressures)
{
    sk_quad energy = sk_quad_of_integers(BODY(energy));
    sk_quad hunger =
        sk_quad_min(rate->starvation_level + energy * rate->hunger_per_energy, sk_quad_all(1));
    sk_quad_bits mature = (sk_quad_unsigned)BODY(age) >= (uint32_t)rate->maturity;
    sk_quad_bits courts = mature & (BODY(sex) != SK_FEMALE) & ((sk_quad)MIND(urge) > 0);
    pressures[SK_NECESSITY_HUNGER] = 1 - hunger;
    pressures[SK_NECESSITY_THIRST] = 1 - (sk_quad)MIND(thirst);
    pressures[SK_NECESSITY_URGE] = (sk_quad)(MIND(urge) & courts);
    pressures[SK_NECESSITY_SAFETY] = 1 - (sk_quad)MIND(safety);
}

/* Whether a search would beat sk_process_running_priority. Flight is left aside. */
SK_ALWAYS_INLINE sk_quad_bits is_pressed(const quartet *four, const sk_quad_bits *mind,
                                         const sk_quad *pressures)
{
#define LIVE(lane) ((const sk_process_mind *)four->minds[lane])->live[four->processes[lane]]
    sk_quad_bits type[SK_QUAD];
    sk_quad_load(type, SK_QUAD, four->types);
    const sk_quad_bits *live = &MIND_WORD(live);
    sk_quad_bits served = {0};
    sk_quad rival = {0};
#pragma GCC unroll 3
    for (int i = 0; i < SK_PROCESS_SEARCHES; i++) {
        sk_quad pressure = pressures[SK_NECESSITY_HUNGER + i];
        sk_quad_bits serves = TYPE(necessity) == SK_NECESSITY_HUNGER + i;
        served |= (sk_quad_bits)pressure & serves;
        rival = sk_quad_max(rival, (sk_quad)(live[sk_process_search(i)] & ~serves) * pressure);
    }
    sk_quad running =
        (sk_quad)EACH_LANE(LIVE) * sk_quad_max((sk_quad)served, (sk_quad)TYPE(least_pressure));
    return (rival > running) & (rival > (sk_quad)live[SK_PROCESS_IDLE]);
}

SK_ALWAYS_INLINE sk_quad_bits feel_four(const rates *rate, const quartet *four, sk_quad *pressures)
{
    sk_quad_bits body[BODY_WORDS], mind[MIND_WORDS];
    sk_quad_load(body, BODY_WORDS, four->bodies);
    sk_quad_load(mind, MIND_WORDS, four->minds);
    pass_time(rate, four, body, mind);
    weigh(rate, body, mind, pressures);
    sk_quad_bits roused = is_pressed(four, mind, pressures) | (MIND(timer) == 1) |
                          (MIND(glance) == 1) | (BODY(wound) != 0) |
                          (MIND(process) == SK_PROCESS_FLEE) |
                          ((sk_quad)MIND(thirst) <= rate->starvation_level);
    MIND_WORD(timer) = (sk_quad_bits)((sk_quad_unsigned)MIND_WORD(timer) -
                                      (sk_quad_unsigned)(MIND_UNIT(timer) & ~roused));
    MIND_WORD(glance) -= MIND_UNIT(glance) & ~roused;
    sk_quad_store(mind, LEVEL_WORDS, four->minds);
    return roused;
}

void sk_process_feel(const sk_population *population, bool thirsts, sk_process_batch *batch)
{
    const sk_process_settings *settings = sk_settings_of(sk_species_of(population));
    const rates rate = {settings,
                        (float)settings->urge_rate,
                        (float)settings->thirst_rate,
                        (float)settings->safety_rate,
                        thirsts ? -1 : 1,
                        (float)settings->starvation_level,
                        settings->hunger_per_energy,
                        sk_breeding_of(sk_species_of(population))->maturity};
    const sk_creature_arrays living = sk_arrays_of(population);
    uint32_t first = batch->first, count = batch->count, found = 0;
    for (uint32_t i = 0; i < count; i += SK_QUAD) {
        quartet four = quartet_at(&living, first + i, first + count - 1);
        sk_prefetch(living.traits + (first + i) * living.trait_stride,
                    SK_QUAD * living.trait_stride * sizeof(float));
        sk_quad pressures[SK_NECESSITIES];
        sk_quad_bits roused = feel_four(&rate, &four, pressures) &
                              ((sk_quad_bits){0, 1, 2, 3} < (int32_t)(count - i));
#pragma GCC unroll 4
        for (int necessity = SK_NECESSITY_HUNGER; necessity < SK_NECESSITIES; necessity++) {
            memcpy(&batch->pressures[necessity][i], &pressures[necessity], sizeof(sk_quad));
        }
#pragma GCC unroll 4
        for (unsigned lane = 0; lane < SK_QUAD; lane++) {
            batch->roused[found] = (uint8_t)(i + lane);
            found -= (uint32_t)roused[lane];
        }
    }
    batch->roused_count = found;
}

/* Returns the steps, with the tasks in the byte above them. */
SK_ALWAYS_INLINE sk_quad_bits intend_four(const sk_process_settings *settings,
                                          const sk_creature_arrays *living, const quartet *four)
{
#define SPEED(lane) living->traits[four->slots[lane] * living->trait_stride + SK_SPEED]
#define PACE(lane) settings->paces[four->processes[lane]][0]
#define HEAVY_PACE(lane) settings->paces[four->processes[lane]][1]
    sk_quad_bits body[BODY_WORDS], mind[CLOCK_WORDS], type[SK_QUAD];
    sk_quad_load(body, BODY_WORDS, four->bodies);
    sk_quad_load(mind, CLOCK_WORDS, four->minds);
    sk_quad_load(type, SK_QUAD, four->types);
    sk_quad_bits pregnant = (BODY(flags) & SK_PREGNANT) != 0;
    sk_quad pace =
        sk_quad_choose(pregnant, (sk_quad)EACH_LANE(HEAVY_PACE), (sk_quad)EACH_LANE(PACE));
    sk_quad_bits progress = MIND(stride) + sk_quad_truncate((sk_quad)EACH_LANE(SPEED) * pace);
    sk_quad_bits steps = progress >> SK_PROCESS_STEP_BITS;
    MIND_WORD(stride) ^= (MIND(stride) ^ (progress & (SK_PROCESS_STEP - 1))) * MIND_UNIT(stride);
    MIND_WORD(gestation) += MIND(gestation) > 0;
    sk_quad_store(mind, CLOCK_WORDS, four->minds);

    sk_quad_bits delivers = pregnant & (MIND(gestation) == 0);
    sk_quad_bits pursues = (TYPE(stage) > SK_STAGE_SEARCH) & (steps > 0);
    sk_quad_bits only_shows = (BODY(activity) != TYPE(activity)) & (steps == 0);
    sk_quad_bits more = delivers | pursues | only_shows;
    sk_quad_bits tasks = (delivers & SK_TASK_DELIVER) | (pursues & SK_TASK_PURSUE) |
                         (more & SK_TASK_MORE) |
                         ((TYPE(stage) == SK_STAGE_SEARCH) & SK_TASK_SEARCH);
    return steps | tasks << 8;
}

void sk_process_intend(const sk_population *population, const sk_process_batch *batch)
{
    const sk_process_settings *settings = sk_settings_of(sk_species_of(population));
    const sk_creature_arrays living = sk_arrays_of(population);
    sk_process_intent *intents = ((sk_process_notes *)sk_scratch_of(population))->intents;
    int64_t *ticks = &sk_counters_of(population)[SK_PROCESS_TICKS];
    for (uint32_t slot = batch->first, end = slot + batch->count; slot < end; slot += SK_QUAD) {
        quartet four = quartet_at(&living, slot, end - 1);
        sk_quad_bits intended = intend_four(settings, &living, &four);
#pragma GCC unroll 4
        for (unsigned lane = 0; lane < SK_QUAD; lane++) {
            if (slot + lane < end) {
                sk_process_intent *intent = &intents[slot + lane];
                intent->steps = (uint8_t)intended[lane];
                intent->tasks |= (uint8_t)(intended[lane] >> 8);
                ticks[four.processes[lane]]++;
            }
        }
    }
}
