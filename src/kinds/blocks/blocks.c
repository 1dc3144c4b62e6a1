/* The kind's parameters, statistics and entry in the registry. */
#include "kinds/blocks/blocks.h"

#include <math.h>
#include <string.h>

#include "base/prefetch.h"
#include "kinds/blocks/circuit.h"
#include "world/energy.h"
#include "world/senses.h"

const char *const sk_block_names[SK_BLOCK_TYPES] = {
    "nothing",      "neuron",      "distance",      "colour",      "type",       "activity",
    "crowding",     "energy",      "integrity",     "mark",        "bias",       "noise",
    "light",        "temperature", "plant_here",    "plant_ahead", "plant_left", "plant_right",
    "mouth",        "eat",         "move",          "turn",        "bite",       "push",
    "eject_energy", "eject_mark",  "change_colour", "mate",        "cue"};

static const sk_field FIELDS[] = {
    {SK_FIELD(sk_blocks, width, SK_INT), "8", "Width of the grid of blocks.", 1,
     SK_BLOCKS_LONGEST_SIDE, "blocks", SK_SHAPE},
    {SK_FIELD(sk_blocks, height, SK_INT), "8", "Height of the grid of blocks.", 1,
     SK_BLOCKS_LONGEST_SIDE, "blocks", SK_SHAPE},
    {SK_FIELD(sk_blocks, passes, SK_INT), "2", "How many blocks a signal can cross in a tick.", 1,
     64, NULL, SK_LIVE},
    {SK_FIELD(sk_blocks, variation, SK_REAL), "0.2",
     "Standard deviation of the founders' weights about the default founder's. At 0 their "
     "genomes are clones.",
     0, 10, NULL, SK_FOUNDING},
    {SK_FIELD(sk_blocks, weight_mutation, SK_REAL), "0.03", "Chance that one weight mutates.", 0, 1,
     "per birth", SK_LIVE},
    {SK_FIELD(sk_blocks, weight_step, SK_REAL), "0.25",
     "Standard deviation of a weight's mutation.", 0, 10, NULL, SK_LIVE},
    {SK_FIELD(sk_blocks, type_mutation, SK_REAL), "0.002", "Chance that one block changes type.", 0,
     1, "per birth", SK_LIVE},
    {SK_FIELD(sk_blocks, new_types, SK_JSON), NULL,
     "The types to which a block can change, each with its odds as a whole number. By default a "
     "quarter of changes are to `nothing`, a quarter to `neuron`, and the rest to any other."},
    {SK_FIELD(sk_blocks, duplication, SK_REAL), "0",
     "Chance that a rectangle of up to 4 by 4 blocks is copied, with its weights, over another.", 0,
     1, "per birth", SK_LIVE},
    {SK_FIELD(sk_blocks, activity_memory, SK_REAL), "0.2",
     "Share of a block's recent activity that carries over to the next tick.", 0, 0.999, NULL,
     SK_LIVE},
    {SK_FIELD(sk_blocks, reward_scale, SK_REAL), "20",
     "The meal that counts as a reward of 1, and the wound that counts as -1.", 1, 30000, "energy",
     SK_LIVE},
    {SK_FIELD(sk_blocks, block_cost, SK_REAL), "0.01",
     "Upkeep for each unbroken block that is not `nothing`.", 0, 10, "energy per tick", SK_LIVE},
    {SK_FIELD(sk_blocks, action_cost, SK_REAL), "0.05",
     "Cost of firing any action but a move or a bite.", 0, 1000, "energy", SK_LIVE},
    {SK_FIELD(sk_blocks, step_cost, SK_REAL), "0.5", "Cost of trying one step.", 0, 1000, "energy",
     SK_LIVE},
    {SK_FIELD(sk_blocks, bite_cost, SK_REAL), "2", "Cost of trying a bite.", 0, 1000, "energy",
     SK_LIVE},
    {SK_FIELD(sk_blocks, bite_energy, SK_INT), "30",
     "What a bite takes from its victim. The biter gains it if it eats that species.", 0, 30000,
     "energy", SK_LIVE},
    {SK_FIELD(sk_blocks, eject_energy, SK_INT), "10",
     "What ejecting energy gives to the creature ahead, or wastes.", 0, 30000, "energy", SK_LIVE},
    {SK_FIELD(sk_blocks, healing_time, SK_INT), "50",
     "Time between the regrowth of one bitten block and the next; 0 for never.", 0, SK_MOST_TICKS,
     "ticks", SK_LIVE},
    {0}};

static const sk_trait_type TRAITS[] = {
    {"learning_rate", "How far a reward of 1 moves a fully active weight.", "1", 0, 1, 0.25, 0.05,
     0.02},
    {"relaxation", "Share of what it has learned that fades in a tick.", "per tick", 0, 0.02,
     0.0005, 0.0002, 0.0001},
    {0}};

static const sk_preset PRESETS[] = {{"traits.speed.variation", "0.1"},
                                    {"traits.speed.mutation", "0.03"},
                                    {"traits.speed.cost", "0.1"},
                                    {"traits.sight.variation", "0.5"},
                                    {"traits.sight.mutation", "0.1"},
                                    {"traits.sight.cost", "0.01"},
                                    {0}};

static size_t lay_out(sk_blocks *blocks)
{
    blocks->genome_at = sk_circuit_plan(blocks);
    size_t size = blocks->genome_at + blocks->count * (SK_BLOCK_SOURCES * sizeof(float) + 3);
    /* An odd number of lines, so that successive circuits spread over every set of the cache. */
    return sk_round_up(size, SK_CACHE_LINE) | SK_CACHE_LINE;
}

static void price_actions(sk_blocks *blocks)
{
    for (int action = 0; action < SK_BLOCK_ACTIONS; action++) {
        blocks->costs[action] = sk_cost(blocks->action_cost);
    }
    blocks->costs[SK_BLOCK_MOVE - SK_BLOCK_EAT] = 0;
    blocks->costs[SK_BLOCK_BITE - SK_BLOCK_EAT] = sk_cost(blocks->bite_cost);
    blocks->cost_of_step = sk_cost(blocks->step_cost);
}

static void declare_statistics(sk_species *species)
{
    sk_species_declare(species, SK_COUNTER, "sensor_reads", "readings", "sensor blocks read");
    sk_species_declare(species, SK_COUNTER, "brain_updates", "passes", "passes over a whole brain");
    sk_species_declare(species, SK_COUNTER, "bites", "bites", "bites that found a victim");
    sk_species_declare(species, SK_GAUGE, "neurons", "blocks", "mean number of neuron blocks");
    sk_species_declare(species, SK_GAUGE, "sensors", "blocks", "mean number of sensor blocks");
    sk_species_declare(species, SK_GAUGE, "actions", "blocks", "mean number of action blocks");
    sk_species_declare(species, SK_GAUGE, "acquired", "1",
                       "mean summed distance of live weights from innate ones");
}

static sk_status configure(sk_species *species, const sk_model *model, sk_error *error)
{
    sk_blocks *blocks = species->settings;
    blocks->count = (uint32_t)(blocks->width * blocks->height);
    blocks->plant_count = model->plant_count;
    blocks->cue_count = model->cue_count;
    memcpy(blocks->plant_names, model->plant_names, model->plant_count * sizeof(char *));
    memcpy(blocks->cue_names, model->cue_names, model->cue_count * sizeof(char *));
    memcpy(blocks->cues_shown + 1, model->cues_of, sizeof model->cues_of);
    blocks->wide = model->simd == SK_SIMD_AVX512;
    for (uint32_t block = 0; block < blocks->count; block++) {
        for (unsigned plane = 0; plane < SK_BLOCK_SOURCES; plane++) {
            blocks->sources[block] |= (sk_block_source(blocks, block, plane) >= 0) << plane;
        }
    }
    price_actions(blocks);
    blocks->plenty = (int32_t)sk_min(sk_max(1, species->breeding.energy / 2), 1 << 19);
    blocks->energy_scale = nextafterf(1.0F / (float)blocks->plenty, 0); /* so none passes 1 */
    blocks->threats =
        species->wary ? sk_predators_of(model, species->index) & ~(1U << species->index) : 0;
    species->mind_size = lay_out(blocks);
    species->scratch_size = sizeof(sk_blocks_intent);
    species->breeds_unprompted = species->reproduction == SK_CLONAL;
    declare_statistics(species);
    return sk_blocks_weigh_types(blocks, error);
}

static void develop(const sk_species *species, sk_creature creature, sk_random *random)
{
    (void)random;
    sk_circuit_wire(species->settings, creature.mind);
}

static void report(const sk_population *population, double *values)
{
    enum { AHEAD = 4, USUAL_SIZE = 8 * SK_CACHE_LINE };
    const sk_blocks *blocks = population->species->settings;
    uint32_t count = population->living.count;
    int64_t neurons = 0, sensors = 0, actions = 0;
    double distance = 0;
    for (uint32_t slot = 0; slot < count; slot++) {
        if (slot + 2 * AHEAD < count) {
            sk_prefetch(sk_mind_at(population, slot + 2 * AHEAD), USUAL_SIZE);
            sk_circuit_fetch_genes(blocks, sk_mind_at(population, slot + AHEAD));
        }
        sk_circuit *circuit = sk_mind_at(population, slot);
        sk_blocks_mind mind = sk_blocks_open(blocks, circuit);
        sensors += circuit->state >> SK_WORKING_SENSORS_AT;
        neurons += circuit->neuron_count;
        actions += circuit->action_count;
        for (uint32_t block = 0; (circuit->state & SK_HEALING) && block < blocks->count; block++) {
            neurons -= mind.broken[block] && mind.types[block] == SK_BLOCK_NEURON;
            actions -= mind.broken[block] && sk_block_acts(mind.types[block]);
        }
        distance += sk_circuit_acquired(blocks, circuit);
    }
    values[SK_BLOCKS_NEURONS] = (double)neurons / count;
    values[SK_BLOCKS_SENSORS] = (double)sensors / count;
    values[SK_BLOCKS_ACTORS] = (double)actions / count;
    values[SK_BLOCKS_ACQUIRED] = distance / count;
}

static sk_habits habits(const sk_species *species)
{
    (void)species;
    return (sk_habits){.eats_underfoot = true};
}

const sk_kind sk_kind_blocks = {
    .name = "blocks",
    .help = "A grid of sensor, neuron and action blocks that learns from meals and wounds.",
    .abilities = SK_CAN_STAND | SK_CAN_STARVE | SK_CAN_AGE | SK_CAN_EAT | SK_CAN_RUN | SK_CAN_SEE |
                 SK_CAN_CLONE | SK_CAN_MATE | SK_CAN_BREED | SK_CAN_LEARN,
    .fields = FIELDS,
    .settings_size = sizeof(sk_blocks),
    .presets = PRESETS,
    .traits = TRAITS,
    .configure = configure,
    .prepare = sk_blocks_prepare,
    .survey = sk_blocks_survey,
    .think = sk_blocks_think,
    .act = sk_blocks_act,
    .reach = sk_blocks_reach,
    .found = sk_blocks_found,
    .inherit = sk_blocks_inherit,
    .develop = develop,
    .forget = sk_blocks_forget,
    .settle = sk_blocks_settle,
    .visit = sk_blocks_visit,
    .report = report,
    .habits = habits,
    .silence = sk_blocks_silence,
};
