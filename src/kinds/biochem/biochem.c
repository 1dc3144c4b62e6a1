/* The kind's parameters, and its entry in the registry. */
#include "kinds/biochem/biochem.h"

#include "world/energy.h"
#include "world/mating.h"

#define NEED(name, drive, preset)                                                                  \
    {                                                                                              \
        name, SK_INT, (drive) * sizeof(int32_t), preset,                                           \
            "Weight of this drive when a goal is chosen, out of 256.", 0, 255, NULL, SK_LIVE       \
    }

static const sk_field NEEDS[] = {NEED("pain", SK_BIO_PAIN, "255"),
                                 NEED("need_for_pleasure", SK_BIO_NEED_FOR_PLEASURE, "120"),
                                 NEED("hunger", SK_BIO_HUNGER, "255"),
                                 NEED("cold", SK_BIO_COLD, "255"),
                                 NEED("heat", SK_BIO_HEAT, "255"),
                                 NEED("tiredness", SK_BIO_TIREDNESS, "220"),
                                 NEED("sleepiness", SK_BIO_SLEEPINESS, "200"),
                                 NEED("loneliness", SK_BIO_LONELINESS, "180"),
                                 NEED("crowding", SK_BIO_CROWDING, "200"),
                                 NEED("fear", SK_BIO_FEAR, "255"),
                                 NEED("boredom", SK_BIO_BOREDOM, "100"),
                                 NEED("anger", SK_BIO_ANGER, "180"),
                                 NEED("sex", SK_BIO_SEX, "255"),
                                 {0}};

static const sk_field BACTERIA[] = {
    {SK_FIELD(sk_bio_bacteria, infection, SK_REAL), "0.001",
     "Chance of catching a new bacterium from the ground.", 0, 1, "per slow update", SK_LIVE},
    {SK_FIELD(sk_bio_bacteria, contagion, SK_REAL), "0.2",
     "Chance that an active bacterium passes to the nearest creature in sight, at each slow "
     "update, sneeze and cough.",
     0, 1, NULL, SK_LIVE},
    {SK_FIELD(sk_bio_bacteria, mutation, SK_REAL), "0.05",
     "Chance that its antigen or one toxin changes as it passes.", 0, 1, NULL, SK_LIVE},
    {SK_FIELD(sk_bio_bacteria, antigen, SK_INT), "80", "Antigen that an active bacterium adds.", 0,
     255, "per slow update", SK_LIVE},
    {SK_FIELD(sk_bio_bacteria, toxin, SK_INT), "30", "What it adds of each of its toxins.", 0, 255,
     "per slow update", SK_LIVE},
    {SK_FIELD(sk_bio_bacteria, dormant_at, SK_INT), "80",
     "Antibody at which it stops being active.", 0, 256, NULL, SK_LIVE},
    {SK_FIELD(sk_bio_bacteria, killed_above, SK_INT), "180", "Antibody above which it dies.", 0,
     255, NULL, SK_LIVE},
    {0}};

static const char *const GOAL_SCHEDULES[] = {"slow", "look", NULL};

static const sk_field FIELDS[] = {
    {SK_FIELD(sk_biochem, founder_version, SK_INT), "1",
     "Which built-in genome founders have, if they are given none.", 1, SK_BIO_FOUNDERS},
    {SK_FIELD(sk_biochem, brain_period, SK_INT), "4",
     "Time between updates of the brain, the chemistry and the choice of action.", 1, UINT16_MAX,
     "ticks", SK_LIVE},
    {SK_FIELD(sk_biochem, attention_period, SK_INT), "8", "Time between looks around.", 1,
     UINT16_MAX, "ticks", SK_LIVE},
    {SK_FIELD(sk_biochem, slow_period, SK_INT), "128",
     "Time between slow updates: bacteria, surroundings, fertility, goals and ageing.", 1,
     UINT16_MAX, "ticks", SK_LIVE},
    {SK_FIELD(sk_biochem, focus, SK_FLAG), "false",
     "Whether reward and punishment reach only what it has done since its last look. A look then "
     "waits until the last meal has been felt.",
     .flags = SK_LIVE},
    {SK_FIELD(sk_biochem, glycogen_energy, SK_INT), "6",
     "What one glycogen is worth. Glucose is worth a third of that, and starch two thirds.", 1,
     100000, "energy", SK_LIVE},
    {SK_FIELD(sk_biochem, circulating_share, SK_REAL), "1",
     "The most of its energy that can be starch and glucose. Any more is stored as glycogen.", 0, 1,
     NULL, SK_LIVE},
    {SK_FIELD(sk_biochem, neuron_cost, SK_REAL), "0.0002", "Upkeep for each neuron.", 0, 10,
     "energy per tick", SK_LIVE},
    {SK_FIELD(sk_biochem, step_cost, SK_REAL), "0.2", "Cost of trying one step.", 0, 1000, "energy",
     SK_LIVE},
    {SK_FIELD(sk_biochem, muscle_use, SK_INT), "16",
     "What a step or a shiver adds to the `muscles` locus.", 0, 255, NULL, SK_LIVE},
    {SK_FIELD(sk_biochem, blow_energy, SK_INT), "30",
     "What a blow takes from its victim. The striker gains it if it eats that species.", 0, 30000,
     "energy", SK_LIVE},
    {SK_FIELD(sk_biochem, egg_share, SK_REAL), "0.45",
     "Share of the mother's energy that an egg takes.", 0, 1, NULL, SK_LIVE},
    {SK_FIELD(sk_biochem, importance, SK_INT), "2",
     "Importance of an action under way. Each update adds twice this to its decision cell.", 0, 127,
     NULL, SK_LIVE},
    {SK_FIELD(sk_biochem, encouragement, SK_INT), "10",
     "What starting an action adds to its decision cell.", 0, 255, NULL, SK_LIVE},
    {SK_FIELD(sk_biochem, announcement, SK_REAL), "0.8", "Chance of saying a new action aloud.", 0,
     1, NULL, SK_LIVE},
    {SK_FIELD(sk_biochem, loudness, SK_INT), "32",
     "What a word adds to a hearer's verb and noun cells.", 0, 255, NULL, SK_LIVE},
    {SK_FIELD(sk_biochem, habituation, SK_REAL), "0.5",
     "Share of its source cell's state that the attended object loses at each look.", 0, 1, NULL,
     SK_LIVE},
    {SK_FIELD(sk_biochem, reflex_length, SK_INT), "1", "How long a reflex takes.", 1, 255,
     "updates", SK_LIVE},
    {SK_FIELD(sk_biochem, reflex_latency, SK_INT), "8", "The wait before a reflex can recur.", 0,
     255, "updates", SK_LIVE},
    {SK_FIELD(sk_biochem, sleep_threshold, SK_INT), "128",
     "Sleepiness above which resting becomes sleep.", 0, 255, NULL, SK_LIVE},
    {SK_FIELD(sk_biochem, dream_length, SK_INT), "82",
     "The longest dream in one sleep. An instinct takes 41.", SK_BIO_DREAM_TICKS, UINT16_MAX,
     "ticks", SK_LIVE},
    {SK_FIELD(sk_biochem, heat_scale, SK_REAL), "10",
     "The `hot` or `cold` locus for each degree from `energy.preferred_temperature`.", 0, 255,
     "per °C", SK_LIVE},
    {SK_FIELD(sk_biochem, distance_scale, SK_INT), "50",
     "How fast the `crowded` locus falls with the distance to the nearest creature.", 0, 255,
     "per cell", SK_LIVE},
    {SK_FIELD(sk_biochem, gamete_lost_below, SK_INT), "80",
     "The `ovulate` locus below which a gamete is lost.", 0, 255, NULL, SK_LIVE},
    {SK_FIELD(sk_biochem, gamete_made_above, SK_INT), "160",
     "The `ovulate` locus above which a gamete is made.", 0, 255, NULL, SK_LIVE},
    {SK_FIELD(sk_biochem, goal_schedule, SK_CHOICE), "\"slow\"",
     "Whether it chooses a goal at each slow update, or before each look.", .flags = SK_LIVE,
     .choices = GOAL_SCHEDULES},
    {SK_FIELD(sk_biochem, goal_threshold, SK_INT), "1",
     "The least value that makes an object a goal.", 0, 65535, NULL, SK_LIVE},
    {SK_FIELD(sk_biochem, goal_patience, SK_INT), "5",
     "How long a goal waits for attention to reach its object.", 0, 255, "looks", SK_LIVE},
    {SK_FIELD(sk_biochem, needs, SK_GROUP), NULL, "The hierarchy of needs.", .fields = NEEDS},
    {SK_FIELD(sk_biochem, bacteria, SK_GROUP), NULL, "Infection and immunity.", .fields = BACTERIA},
    {SK_FIELD(sk_biochem, crossover_run, SK_INT), "25",
     "Mean length of a run copied from one parent.", 1, SK_BIO_MOST_GENES, "genes", SK_LIVE},
    {SK_FIELD(sk_biochem, slip, SK_REAL), "0.012345679",
     "Chance that a switch between parents duplicates or cuts a gene; by default 1 in 81.", 0, 1,
     NULL, SK_LIVE},
    {SK_FIELD(sk_biochem, byte_mutation, SK_REAL), "0.00062461",
     "Chance that a byte of a mutable gene changes; by default 1 in 1,601.", 0, 1, "per birth",
     SK_LIVE},
    {SK_FIELD(sk_biochem, chemicals, SK_JSON),
     "[\"glucose\", \"glycogen\", \"reward\", \"punishment\"]",
     "Names or numbers of the chemicals whose mean concentrations are statistics."},
    {0}};

static const sk_preset PRESETS[] = {{"reproduction", "\"sexual\""},
                                    {"sexes", "true"},
                                    {"energy.initial", "500"},
                                    {"biochem.founder_version", "2", 2},
                                    {"biochem.focus", "true", 2},
                                    {"biochem.goal_schedule", "\"look\"", 2},
                                    {"biochem.circulating_share", "0.5", 2},
                                    {0}};

static sk_status check(const sk_species *species, sk_error *error)
{
    const sk_biochem *settings = species->settings;
    if (species->learning.inherit_acquired > 0) {
        return sk_fail(error, SK_BAD_INPUT,
                       "learning.inherit_acquired: a biochem genome holds no weights, so it cannot "
                       "take up what a parent learned");
    }
    if (settings->gamete_lost_below > settings->gamete_made_above) {
        return sk_fail(error, SK_BAD_INPUT,
                       "biochem.gamete_lost_below: %d is above gamete_made_above, %d",
                       settings->gamete_lost_below, settings->gamete_made_above);
    }
    return SK_OK;
}

static sk_status configure(sk_species *species, const sk_model *model, sk_error *error)
{
    sk_biochem *settings = species->settings;
    if (check(species, error) != SK_OK ||
        (settings->founder.count == 0 &&
         sk_bio_read_founder(&settings->founder, settings->founder_version, error) != SK_OK)) {
        return error->status;
    }
    sk_bio_configure_sight(species, model);
    settings->has_cues = model->cue_count > 0;
    settings->kernels = sk_bio_choose_kernels(model->simd);
    settings->cost_of_step = sk_cost(settings->step_cost);
    settings->habituation_retention = (uint32_t)((1 - settings->habituation) * SK_BIO_WHOLE);
    species->mind_size = sizeof(sk_bio_mind);
    species->conceives = true;
    return sk_bio_declare(species, error);
}

/* It looks, infects and touches from where it starts, and then walks. Of a place that it remembers
 * it works out only the way there. */
static int32_t reach(const sk_species *species, int32_t speed, int32_t sight)
{
    return (int32_t)sk_max(1 + sk_choice_reach(species, sight), sk_max(speed, sight));
}

static sk_bio_genome *genome_of(void *mind)
{
    return &((sk_bio_mind *)mind)->genome;
}

static void found(const sk_species *species, sk_creature child, sk_random *random)
{
    (void)random;
    const sk_biochem *settings = species->settings;
    *genome_of(child.mind) = settings->founder;
}

static void inherit(const sk_species *species, sk_creature child, const sk_creature *mother,
                    const sk_creature *father, sk_random *random)
{
    const sk_biochem *settings = species->settings;
    sk_bio_cross(genome_of(child.mind), genome_of(mother->mind),
                 genome_of((father ? father : mother)->mind), (uint32_t)settings->crossover_run,
                 settings->slip * species->mutation, random);
    sk_bio_mutate(genome_of(child.mind),
                  sk_clamp(settings->byte_mutation * species->mutation, 0, 1), random);
}

static sk_status parse_genome(const sk_species *species, void *mind, const char *file,
                              const sk_buffer *bytes, sk_buffer *note, sk_error *error)
{
    (void)species;
    if (!file) {
        return sk_fail(error, SK_BAD_INPUT,
                       "a biochem genome is a JSON object, or the name of a .json or .gen file");
    }
    return sk_bio_read_gen(genome_of(mind), (const uint8_t *)bytes->data, bytes->size, note, error);
}

static const sk_glossary GLOSSARY[] = {{"chemicals", sk_bio_chemical_names, SK_BIO_CHEMICALS},
                                       {"loci", sk_bio_locus_names, SK_BIO_LOCI},
                                       {"drives", sk_bio_drive_names, SK_BIO_DRIVES},
                                       {"lobes", sk_bio_lobe_names, SK_BIO_LOBES},
                                       {"actions", sk_bio_action_names, SK_BIO_ACTIONS},
                                       {"objects", sk_bio_object_names, SK_BIO_OBJECTS},
                                       {"senses", sk_bio_sense_names, SK_BIO_NAMED_SENSES},
                                       {0}};

static sk_habits habits(const sk_species *species)
{
    enum { UPDATES_TO_FIRST_EGG = 230 }; /* for the founder */
    const sk_biochem *settings = species->settings;
    return (sk_habits){.first_young = UPDATES_TO_FIRST_EGG * settings->brain_period,
                       .eats_beside = true};
}

const sk_kind sk_kind_biochem = {
    .name = "biochem",
    .help = "Genes build a chemistry and a lobed brain that dreams its instincts and learns.",
    .abilities = SK_CAN_STAND | SK_CAN_STARVE | SK_CAN_EAT | SK_CAN_RUN | SK_CAN_SEE |
                 SK_CAN_CLONE | SK_CAN_MATE | SK_CAN_LEARN,
    .fields = FIELDS,
    .settings_size = sizeof(sk_biochem),
    .presets = PRESETS,
    .glossary = GLOSSARY,
    .configure = configure,
    .act = sk_bio_act,
    .reach = reach,
    .found = found,
    .inherit = inherit,
    .develop = sk_bio_develop,
    .forget = sk_bio_forget,
    .settle = sk_bio_settle,
    .arrive = sk_bio_arrive,
    .visit = sk_bio_visit,
    .parse_genome = parse_genome,
    .report = sk_bio_report,
    .habits = habits,
    .silence = sk_bio_silence,
};
