/* The founders' genomes, in the JSON that `skerry creatures` prints and `founders.genome` reads.
 * They differ in how they learn, and share the rest. */
#include "kinds/biochem/genome.h"

#define JSON(...) #__VA_ARGS__

/* clang-format off */
static const char BRAIN_1[] = JSON(
    /* The brain. Drives and senses are quieter than attention, so that what it learns attaches
     * mostly to the object. */
    {"gene": "lobe", "flags": ["mutable"], "lobe": "perception", "width": 7, "height": 16,
     "threshold": 8},
    {"gene": "lobe", "flags": ["mutable"], "lobe": "drive", "width": 8, "height": 2,
     "copied": "exclusive", "threshold": 32, "gain": 150},
    {"gene": "lobe", "flags": ["mutable"], "lobe": "source", "width": 8, "height": 5, "leak": 56},
    {"gene": "lobe", "flags": ["mutable"], "lobe": "verb", "width": 8, "height": 2,
     "copied": "exclusive", "threshold": 24, "leak": 56},
    {"gene": "lobe", "flags": ["mutable"], "lobe": "noun", "width": 20, "height": 2, "leak": 24,
     "gain": 64},
    {"gene": "lobe", "flags": ["mutable"], "lobe": "sense", "width": 8, "height": 4,
     "copied": "yes", "gain": 96},
    {"gene": "lobe", "flags": ["mutable"], "lobe": "decision", "width": 1, "height": 16,
     "rest": 96, "leak": 0, "susceptibility": 24, "relaxation": 80, "consolidation": 72,
     "fading": 96},
    {"gene": "lobe", "flags": ["mutable"], "lobe": "attention", "width": 5, "height": 8,
     "copied": "exclusive"},
    {"gene": "lobe", "flags": ["mutable"], "lobe": "concept", "width": 40, "height": 16},

    /* Reinforcement */
    {"gene": "receptor", "locus": "decision.chemical_0", "chemical": "reward"},
    {"gene": "receptor", "locus": "decision.chemical_1", "chemical": "punishment"},
    {"gene": "receptor", "locus": "concept.chemical_0", "chemical": "reinforcement",
     "threshold": 4},
    {"gene": "reaction", "reactants": [["reward", 1]], "products": [["reinforcement", 1]],
     "rate": 24},
    {"gene": "reaction", "reactants": [["punishment", 1]], "products": [["reinforcement", 1]],
     "rate": 24},
    {"gene": "half_life", "chemical": "reward", "further": 1, "rate": 16},
    {"gene": "half_life", "chemical": "reinforcement", "rate": 16},
);

static const char BRAIN_2[] = JSON(
    /* Drives and senses are quieter still. Nothing consolidates or fades: the long-term weights
     * stay as instincts left them, and a lesson lasts a few hundred ticks unless it is repeated. So
     * an aversion cannot build up until it starves the creature. */
    {"gene": "lobe", "flags": ["mutable"], "lobe": "perception", "width": 7, "height": 16,
     "threshold": 8},
    {"gene": "lobe", "flags": ["mutable"], "lobe": "drive", "width": 8, "height": 2,
     "copied": "exclusive", "threshold": 32, "gain": 130},
    {"gene": "lobe", "flags": ["mutable"], "lobe": "source", "width": 8, "height": 5, "leak": 56},
    {"gene": "lobe", "flags": ["mutable"], "lobe": "verb", "width": 8, "height": 2,
     "copied": "exclusive", "threshold": 32, "leak": 16},
    {"gene": "lobe", "flags": ["mutable"], "lobe": "noun", "width": 20, "height": 2, "leak": 24,
     "gain": 64},
    {"gene": "lobe", "flags": ["mutable"], "lobe": "sense", "width": 8, "height": 4,
     "copied": "yes", "gain": 46},
    {"gene": "lobe", "flags": ["mutable"], "lobe": "decision", "width": 1, "height": 16,
     "rest": 96, "leak": 0, "susceptibility": 24, "relaxation": 72},
    {"gene": "lobe", "flags": ["mutable"], "lobe": "attention", "width": 5, "height": 8,
     "copied": "exclusive"},
    {"gene": "lobe", "flags": ["mutable"], "lobe": "concept", "width": 40, "height": 16},

    /* Reinforcement */
    {"gene": "receptor", "locus": "decision.chemical_0", "chemical": "reward"},
    {"gene": "receptor", "locus": "decision.chemical_1", "chemical": "punishment"},
    {"gene": "receptor", "locus": "concept.chemical_0", "chemical": "reinforcement",
     "threshold": 40},
    {"gene": "reaction", "reactants": [["reward", 1]], "products": [["reinforcement", 1]],
     "rate": 24},
    {"gene": "reaction", "reactants": [["punishment", 1]], "products": [["reinforcement", 1]],
     "rate": 24},
    {"gene": "half_life", "chemical": "reward", "further": 1, "rate": 8},
    {"gene": "half_life", "chemical": "reinforcement", "rate": 16},
);

static const char BODY[] = JSON(
    /* Drives. A raiser punishes as it raises one, and a reducer rewards as it lowers one. */
    {"gene": "receptor", "locus": "drive.pain", "chemical": "pain"},
    {"gene": "receptor", "locus": "drive.need_for_pleasure", "chemical": "need_for_pleasure"},
    {"gene": "receptor", "locus": "drive.hunger", "chemical": "hunger"},
    {"gene": "receptor", "locus": "drive.cold", "chemical": "cold"},
    {"gene": "receptor", "locus": "drive.heat", "chemical": "heat"},
    {"gene": "receptor", "locus": "drive.tiredness", "chemical": "tiredness"},
    {"gene": "receptor", "locus": "drive.sleepiness", "chemical": "sleepiness"},
    {"gene": "receptor", "locus": "drive.loneliness", "chemical": "loneliness"},
    {"gene": "receptor", "locus": "drive.crowding", "chemical": "crowding"},
    {"gene": "receptor", "locus": "drive.fear", "chemical": "fear"},
    {"gene": "receptor", "locus": "drive.boredom", "chemical": "boredom"},
    {"gene": "receptor", "locus": "drive.anger", "chemical": "anger"},
    {"gene": "receptor", "locus": "drive.sex", "chemical": "sex"},
    {"gene": "reaction", "reactants": [["pain_raiser", 1]],
     "products": [["pain", 1], ["punishment", 1]], "rate": 8},
    {"gene": "reaction", "reactants": [["need_for_pleasure_raiser", 1]],
     "products": [["need_for_pleasure", 1], ["punishment", 1]], "rate": 8},
    {"gene": "reaction", "reactants": [["hunger_raiser", 1]],
     "products": [["hunger", 1], ["punishment", 1]], "rate": 8},
    {"gene": "reaction", "reactants": [["cold_raiser", 1]],
     "products": [["cold", 1], ["punishment", 1]], "rate": 8},
    {"gene": "reaction", "reactants": [["heat_raiser", 1]],
     "products": [["heat", 1], ["punishment", 1]], "rate": 8},
    {"gene": "reaction", "reactants": [["tiredness_raiser", 1]],
     "products": [["tiredness", 1], ["punishment", 1]], "rate": 8},
    {"gene": "reaction", "reactants": [["sleepiness_raiser", 1]],
     "products": [["sleepiness", 1], ["punishment", 1]], "rate": 8},
    {"gene": "reaction", "reactants": [["loneliness_raiser", 1]],
     "products": [["loneliness", 1], ["punishment", 1]], "rate": 8},
    {"gene": "reaction", "reactants": [["crowding_raiser", 1]],
     "products": [["crowding", 1], ["punishment", 1]], "rate": 8},
    {"gene": "reaction", "reactants": [["fear_raiser", 1]],
     "products": [["fear", 1], ["punishment", 1]], "rate": 8},
    {"gene": "reaction", "reactants": [["boredom_raiser", 1]],
     "products": [["boredom", 1], ["punishment", 1]], "rate": 8},
    {"gene": "reaction", "reactants": [["anger_raiser", 1]],
     "products": [["anger", 1], ["punishment", 1]], "rate": 8},
    {"gene": "reaction", "reactants": [["sex_raiser", 1]],
     "products": [["sex", 1], ["punishment", 1]], "rate": 8},
    {"gene": "reaction", "reactants": [["pain_reducer", 1], ["pain", 1]],
     "products": [["reward", 1]], "rate": 8},
    {"gene": "reaction", "reactants": [["need_for_pleasure_reducer", 1], ["need_for_pleasure", 1]],
     "products": [["reward", 1]], "rate": 8},
    {"gene": "reaction", "reactants": [["hunger_reducer", 1], ["hunger", 1]],
     "products": [["reward", 1]], "rate": 8},
    {"gene": "reaction", "reactants": [["cold_reducer", 1], ["cold", 1]],
     "products": [["reward", 1]], "rate": 8},
    {"gene": "reaction", "reactants": [["heat_reducer", 1], ["heat", 1]],
     "products": [["reward", 1]], "rate": 8},
    {"gene": "reaction", "reactants": [["tiredness_reducer", 1], ["tiredness", 1]],
     "products": [["reward", 1]], "rate": 8},
    {"gene": "reaction", "reactants": [["sleepiness_reducer", 1], ["sleepiness", 1]],
     "products": [["reward", 1]], "rate": 8},
    {"gene": "reaction", "reactants": [["loneliness_reducer", 1], ["loneliness", 1]],
     "products": [["reward", 1]], "rate": 8},
    {"gene": "reaction", "reactants": [["crowding_reducer", 1], ["crowding", 1]],
     "products": [["reward", 1]], "rate": 8},
    {"gene": "reaction", "reactants": [["fear_reducer", 1], ["fear", 1]],
     "products": [["reward", 1]], "rate": 8},
    {"gene": "reaction", "reactants": [["boredom_reducer", 1], ["boredom", 1]],
     "products": [["reward", 1]], "rate": 8},
    {"gene": "reaction", "reactants": [["anger_reducer", 1], ["anger", 1]],
     "products": [["reward", 1]], "rate": 8},
    {"gene": "reaction", "reactants": [["sex_reducer", 1], ["sex", 1]],
     "products": [["reward", 1]], "rate": 8},
    {"gene": "half_life", "chemical": "pain", "further": 12, "rate": 56},
    {"gene": "half_life", "chemical": "pain", "rate": 32},
    {"gene": "half_life", "chemical": "hunger", "rate": 48},
    {"gene": "half_life", "chemical": "sleepiness", "rate": 88},
    {"gene": "half_life", "chemical": "pain_raiser", "further": 31, "rate": 16},

    /* What raises the drives */
    {"gene": "receptor", "locus": "free.0", "chemical": "glycogen", "nominal": 255,
     "effects": ["reduce"]},
    {"gene": "emitter", "locus": "free.0", "chemical": "hunger", "threshold": 90, "gain": 28},
    {"gene": "emitter", "locus": "cold", "chemical": "cold", "threshold": 60, "rate": 2,
     "gain": 24},
    {"gene": "emitter", "locus": "hot", "chemical": "heat", "threshold": 60, "rate": 2, "gain": 24},
    {"gene": "emitter", "locus": "always", "chemical": "sleepiness", "rate": 4, "gain": 2,
     "effects": ["digital"]},
    {"gene": "emitter", "locus": "light", "chemical": "sleepiness", "threshold": 128, "rate": 4,
     "gain": 8, "effects": ["invert"]},
    {"gene": "emitter", "locus": "crowded", "chemical": "crowding", "threshold": 150, "rate": 4,
     "gain": 12},
    {"gene": "emitter", "locus": "crowded", "chemical": "loneliness", "threshold": 210, "rate": 2,
     "gain": 24, "effects": ["invert"]},
    {"gene": "emitter", "locus": "asleep", "chemical": "need_for_pleasure", "rate": 4, "gain": 3,
     "effects": ["digital", "invert"]},
    {"gene": "emitter", "locus": "drive.pain", "chemical": "anger", "threshold": 128, "gain": 32},

    /* Metabolism */
    {"gene": "reaction", "reactants": [["starch", 1]], "products": [["glucose", 2]], "rate": 32},
    {"gene": "reaction", "reactants": [["glucose", 3]], "products": [["glycogen", 1]], "rate": 40},
    {"gene": "reaction", "reactants": [["glycogen", 1]], "products": [["glucose", 3]], "rate": 64},
    {"gene": "emitter", "locus": "muscles", "chemical": "exertion", "gain": 16,
     "effects": ["clear"]},
    {"gene": "reaction", "reactants": [["exertion", 16], ["glucose", 1]],
     "products": [["carbon_dioxide", 1], ["tiredness", 4]], "rate": 24},
    {"gene": "half_life", "chemical": "carbon_dioxide", "rate": 48},
    {"gene": "receptor", "locus": "die", "chemical": "glycogen", "flags": [], "nominal": 255,
     "effects": ["reduce", "digital"]},

    /* Breeding. A female ovulates only while she is well fed, and progesterone times her egg. */
    {"gene": "receptor", "locus": "free.1", "chemical": "glycogen", "stage": "adolescent",
     "flags": ["mutable", "female"], "threshold": 80, "effects": ["digital"]},
    {"gene": "emitter", "locus": "free.1", "chemical": "oestrogen", "stage": "adolescent",
     "flags": ["mutable", "female"], "gain": 10},
    {"gene": "receptor", "locus": "ovulate", "chemical": "oestrogen", "stage": "adolescent",
     "flags": ["mutable", "female"]},
    {"gene": "receptor", "locus": "receptive", "chemical": "oestrogen", "stage": "adolescent",
     "flags": ["mutable", "female"], "nominal": 64},
    {"gene": "emitter", "locus": "pregnant", "chemical": "progesterone", "stage": "adolescent",
     "flags": ["mutable", "female"], "gain": 10},
    {"gene": "receptor", "locus": "reflex.lay_egg", "chemical": "progesterone",
     "stage": "adolescent", "flags": ["mutable", "female"], "threshold": 140,
     "effects": ["digital"]},
    {"gene": "emitter", "locus": "always", "chemical": "testosterone", "stage": "adolescent",
     "flags": ["mutable", "male"], "gain": 10},
    {"gene": "receptor", "locus": "ovulate", "chemical": "testosterone", "stage": "adolescent",
     "flags": ["mutable", "male"]},
    {"gene": "emitter", "locus": "fertile", "chemical": "sex", "stage": "adolescent", "gain": 6},
    {"gene": "half_life", "chemical": "oestrogen", "further": 3, "rate": 56},
    {"gene": "receptor", "locus": "ovulate", "chemical": "none", "stage": "senile"},

    /* Reflexes */
    {"gene": "receptor", "locus": "reflex.flinch", "chemical": "pain", "threshold": 160},
    {"gene": "receptor", "locus": "reflex.sneeze", "chemical": "histamine_a", "threshold": 8},
    {"gene": "receptor", "locus": "reflex.cough", "chemical": "histamine_b", "threshold": 8},
    {"gene": "receptor", "locus": "reflex.shiver", "chemical": "cold", "threshold": 128},
    {"gene": "receptor", "locus": "reflex.sleep", "chemical": "sleepiness", "threshold": 160},
    {"gene": "receptor", "locus": "reflex.languish", "chemical": "glycogen", "nominal": 8,
     "effects": ["reduce"]},

    /* Disease and immunity */
    {"gene": "reaction", "reactants": [["antigen_0", 2], ["glucose", 1]],
     "products": [["antibody_0", 5], ["heat", 1]], "rate": 72},
    {"gene": "reaction", "reactants": [["antigen_1", 2], ["glucose", 1]],
     "products": [["antibody_1", 5], ["heat", 1]], "rate": 72},
    {"gene": "reaction", "reactants": [["antigen_2", 2], ["glucose", 1]],
     "products": [["antibody_2", 5], ["heat", 1]], "rate": 72},
    {"gene": "reaction", "reactants": [["antigen_3", 2], ["glucose", 1]],
     "products": [["antibody_3", 5], ["heat", 1]], "rate": 72},
    {"gene": "reaction", "reactants": [["antigen_4", 2], ["glucose", 1]],
     "products": [["antibody_4", 5], ["heat", 1]], "rate": 72},
    {"gene": "reaction", "reactants": [["antigen_5", 2], ["glucose", 1]],
     "products": [["antibody_5", 5], ["heat", 1]], "rate": 72},
    {"gene": "reaction", "reactants": [["antigen_6", 2], ["glucose", 1]],
     "products": [["antibody_6", 5], ["heat", 1]], "rate": 72},
    {"gene": "reaction", "reactants": [["antigen_7", 2], ["glucose", 1]],
     "products": [["antibody_7", 5], ["heat", 1]], "rate": 72},
    {"gene": "reaction", "reactants": [["sleep_toxin", 1]], "products": [["sleepiness", 1]],
     "rate": 56},
    {"gene": "reaction", "reactants": [["fever_toxin", 4], ["glucose", 1]],
     "products": [["heat", 8]], "rate": 56},
    {"gene": "reaction", "reactants": [["glycotoxin", 6], ["glycogen", 1]],
     "products": [["pain", 4]], "rate": 56},
    {"gene": "half_life", "chemical": "glycotoxin", "rate": 64},
    {"gene": "half_life", "chemical": "histamine_a", "further": 3, "rate": 72},
    {"gene": "half_life", "chemical": "antibody_0", "further": 7, "rate": 104},
    {"gene": "half_life", "chemical": "antigen_0", "further": 7, "rate": 88},

    /* Ageing. It follows the other receptors, so that one whose locus mutates into a `leave` is
     * overruled, and does not make an immortal. */
    {"gene": "amount", "flags": [], "chemical": "ageing", "amount": 255},
    {"gene": "half_life", "flags": [], "chemical": "ageing", "rate": 88},
    {"gene": "receptor", "locus": "leave.baby", "chemical": "ageing", "flags": [],
     "threshold": 235, "nominal": 255, "effects": ["reduce", "digital"]},
    {"gene": "receptor", "locus": "leave.child", "chemical": "ageing", "flags": [],
     "threshold": 200, "nominal": 255, "effects": ["reduce", "digital"]},
    {"gene": "receptor", "locus": "leave.adolescent", "chemical": "ageing", "flags": [],
     "threshold": 150, "nominal": 255, "effects": ["reduce", "digital"]},
    {"gene": "receptor", "locus": "leave.youth", "chemical": "ageing", "flags": [],
     "threshold": 110, "nominal": 255, "effects": ["reduce", "digital"]},
    {"gene": "receptor", "locus": "leave.adult", "chemical": "ageing", "flags": [],
     "threshold": 55, "nominal": 255, "effects": ["reduce", "digital"]},
    {"gene": "receptor", "locus": "leave.old", "chemical": "ageing", "flags": [], "threshold": 40,
     "nominal": 255, "effects": ["reduce", "digital"]},
    {"gene": "receptor", "locus": "leave.senile", "chemical": "ageing", "flags": [],
     "threshold": 30, "nominal": 255, "effects": ["reduce", "digital"]},
);

static const char MEALS_1[] = JSON(
    /* Stimuli. A meal's significance keeps that food in mind. */
    {"gene": "stimulus", "stimulus": "seen", "significance": 6},
    {"gene": "stimulus", "stimulus": "ate", "significance": 255,
     "doses": [["reward", 40], ["hunger_reducer", 20], ["need_for_pleasure_reducer", 4]]},
    {"gene": "stimulus", "stimulus": "poisoned",
     "doses": [["punishment", 180], ["pain_raiser", 40], ["hunger_reducer", 0]]},
    {"gene": "stimulus", "stimulus": "disappointed", "doses": [["boredom_raiser", 16]]},
);

static const char MEALS_2[] = JSON(
    /* A meal's `hunger_reducer` also makes that plant a goal, and poison's lack of it unmakes it.
     * That counts twice, since it soon stops eating a plant that has turned, and would go on
     * seeking it. */
    {"gene": "stimulus", "stimulus": "seen", "significance": 8},
    {"gene": "stimulus", "stimulus": "ate", "significance": 255,
     "doses": [["reward", 90], ["hunger_reducer", 50], ["need_for_pleasure_reducer", 4]]},
    {"gene": "stimulus", "stimulus": "poisoned",
     "doses": [["punishment", 245], ["pain_raiser", 40], ["hunger_reducer", 0],
               ["hunger_reducer", 0]]},
    {"gene": "stimulus", "stimulus": "disappointed",
     "doses": [["boredom_raiser", 16], ["punishment", 45]]},
);

static const char OTHER_STIMULI[] = JSON(
    {"gene": "stimulus", "stimulus": "wounded", "significance": 200, "sense": "wounded",
     "intensity": 255, "effects": ["felt_asleep"], "doses": [["pain_raiser", 60], ["fear", 160]]},
    {"gene": "stimulus", "stimulus": "patted", "sense": "patted", "intensity": 128,
     "doses": [["loneliness_reducer", 16]]},
    {"gene": "stimulus", "stimulus": "bumped", "sense": "bumped", "intensity": 255,
     "doses": [["pain_raiser", 16]]},
    {"gene": "stimulus", "stimulus": "heard", "doses": [["loneliness_reducer", 4]]},
    {"gene": "stimulus", "stimulus": "mated", "doses": [["sex_reducer", 60]]},
    {"gene": "stimulus", "stimulus": "stayed", "doses": [["boredom_raiser", 16]]},
    {"gene": "stimulus", "stimulus": "travelled", "doses": [["boredom_reducer", 8]]},
    {"gene": "stimulus", "stimulus": "retreated", "doses": [["fear_reducer", 40]]},
    {"gene": "stimulus", "stimulus": "rested", "doses": [["tiredness_reducer", 16]]},
    {"gene": "stimulus", "stimulus": "slept", "effects": ["felt_asleep"],
     "doses": [["sleepiness_reducer", 30], ["tiredness_reducer", 16]]},
    {"gene": "stimulus", "stimulus": "reflex.shiver",
     "doses": [["cold_reducer", 24], ["exertion", 32]]},
    {"gene": "stimulus", "stimulus": "reflex.lay_egg", "doses": [["tiredness", 80]]},
);

static const char INSTINCTS_1[] = JSON(
    /* Instincts. Those of later stages are dreamt in sleep. */
    {"gene": "instinct", "cues": [["drive", "hunger"], ["sense", "it_is_plant"]], "action": "push",
     "chemical": "reward", "amount": 70},
    {"gene": "instinct", "cues": [["drive", "hunger"]], "action": "wander", "chemical": "reward",
     "amount": 90},
    {"gene": "instinct", "cues": [["drive", "sleepiness"]], "action": "rest", "chemical": "reward",
     "amount": 80},
    {"gene": "instinct", "cues": [["drive", "fear"]], "action": "retreat", "chemical": "reward",
     "amount": 200},
    {"gene": "instinct", "stage": "child", "cues": [["drive", "sex"], ["sense", "it_is_mate"]],
     "action": "pull", "chemical": "reward", "amount": 160},
    {"gene": "instinct", "stage": "child", "cues": [["attention", "prey"]], "action": "push",
     "chemical": "reward", "amount": 80},
    {"gene": "instinct", "stage": "youth", "cues": [["verb", "travel_west"]],
     "action": "travel_west", "chemical": "reward", "amount": 200},
    {"gene": "instinct", "stage": "youth", "cues": [["verb", "travel_east"]],
     "action": "travel_east", "chemical": "reward", "amount": 200},
    {"gene": "instinct", "stage": "youth", "cues": [["verb", "travel_north"]],
     "action": "travel_north", "chemical": "reward", "amount": 200},
    {"gene": "instinct", "stage": "youth", "cues": [["verb", "travel_south"]],
     "action": "travel_south", "chemical": "reward", "amount": 200}
);

static const char INSTINCTS_2[] = JSON(
    /* Stronger for eating, to make up for the quieter senses. A baby can already follow a goal. */
    {"gene": "instinct", "cues": [["drive", "hunger"], ["sense", "it_is_plant"]], "action": "push",
     "chemical": "reward", "amount": 130},
    {"gene": "instinct", "cues": [["drive", "hunger"]], "action": "wander", "chemical": "reward",
     "amount": 68},
    {"gene": "instinct", "cues": [["drive", "sleepiness"]], "action": "rest", "chemical": "reward",
     "amount": 80},
    {"gene": "instinct", "cues": [["drive", "fear"]], "action": "retreat", "chemical": "reward",
     "amount": 200},
    {"gene": "instinct", "stage": "child", "cues": [["drive", "sex"], ["sense", "it_is_mate"]],
     "action": "pull", "chemical": "reward", "amount": 130},
    {"gene": "instinct", "stage": "child", "cues": [["attention", "prey"]], "action": "push",
     "chemical": "reward", "amount": 80},
    {"gene": "instinct", "cues": [["verb", "travel_west"]],
     "action": "travel_west", "chemical": "reward", "amount": 150},
    {"gene": "instinct", "cues": [["verb", "travel_east"]],
     "action": "travel_east", "chemical": "reward", "amount": 150},
    {"gene": "instinct", "cues": [["verb", "travel_north"]],
     "action": "travel_north", "chemical": "reward", "amount": 150},
    {"gene": "instinct", "cues": [["verb", "travel_south"]],
     "action": "travel_south", "chemical": "reward", "amount": 150}
);
/* clang-format on */

static const char *const FOUNDERS[SK_BIO_FOUNDERS][5] = {
    {BRAIN_1, BODY, MEALS_1, OTHER_STIMULI, INSTINCTS_1},
    {BRAIN_2, BODY, MEALS_2, OTHER_STIMULI, INSTINCTS_2}};

sk_status sk_bio_read_founder(sk_bio_genome *genome, int32_t version, sk_error *error)
{
    const char *const *parts = FOUNDERS[version - 1];
    sk_buffer text = {0};
    sk_buffer_print(&text, "{\"genes\": [%s%s%s%s%s]}", parts[0], parts[1], parts[2], parts[3],
                    parts[4]);
    cJSON *root = NULL;
    sk_status status = sk_json_parse(text.data, &root, error);
    sk_buffer_free(&text);
    if (status != SK_OK) {
        return status;
    }
    sk_codec codec;
    sk_codec_from_json(&codec, root, error);
    sk_bio_genome_visit(genome, &codec);
    sk_visit_leave(&codec);
    cJSON_Delete(root);
    return codec.failed ? error->status : SK_OK;
}
