#include "kinds/biochem/names.h"

#include <stddef.h>

#define DRIVES(before, after)                                                                      \
    before "pain" after, before "need_for_pleasure" after, before "hunger" after,                  \
        before "cold" after, before "heat" after, before "tiredness" after,                        \
        before "sleepiness" after, before "loneliness" after, before "crowding" after,             \
        before "fear" after, before "boredom" after, before "anger" after, before "sex" after
#define STAGES(before)                                                                             \
    before "baby", before "child", before "adolescent", before "youth", before "adult",            \
        before "old", before "senile"
#define REFLEXES(before)                                                                           \
    before "flinch", before "lay_egg", before "sneeze", before "cough", before "shiver",           \
        before "sleep", before "languish"
#define EIGHT(before)                                                                              \
    before "0", before "1", before "2", before "3", before "4", before "5", before "6", before "7"
#define LOBE(name)                                                                                 \
    name ".threshold", name ".leak", name ".chemical_0", name ".chemical_1", name ".chemical_2",   \
        name ".chemical_3", name ".activity", name ".loose_0", name ".loose_1"

/* clang-format off */
/* NOLINTBEGIN(bugprone-suspicious-missing-comma): the macros join words on purpose */
sk_bio_names sk_bio_chemical_names = {
    "none", DRIVES("", ""),
    [SK_BIO_FIRST_RAISER] = DRIVES("", "_raiser"),
    [SK_BIO_FIRST_REDUCER] = DRIVES("", "_reducer"),
    [SK_BIO_REWARD] = "reward", "punishment", "reinforcement",
    [SK_BIO_AGEING] = "ageing", "starch", "glucose", "glycogen",
    [61] = "exertion", "carbon_dioxide", "oestrogen", "testosterone", "gonadotrophin",
    "progesterone", "glycotoxin",
    [SK_BIO_HISTAMINE_A] = "histamine_a", "histamine_b", "sleep_toxin", "fever_toxin",
    [SK_BIO_FIRST_ANTIBODY] = EIGHT("antibody_"), EIGHT("antigen_")};

sk_bio_names sk_bio_locus_names = {
    STAGES("leave."), "die", REFLEXES("reflex."),
    [SK_BIO_AT_OVULATE] = "ovulate", "receptive",
    [SK_BIO_AT_FREE] = EIGHT("free."), DRIVES("drive.", ""),
    [SK_BIO_AT_MUSCLES] = "muscles", "fertile", "pregnant", "dead", "always", "asleep", "cold",
    "hot", "light", "crowded",
    [SK_BIO_AT_BRAIN] = LOBE("perception"), LOBE("drive"), LOBE("source"), LOBE("verb"),
    LOBE("noun"), LOBE("sense"), LOBE("decision"), LOBE("attention"), LOBE("concept")};

sk_bio_names sk_bio_lobe_names = {
    "perception", "drive", "source", "verb", "noun", "sense", "decision", "attention", "concept"};

sk_bio_names sk_bio_stage_names = {STAGES("")};

sk_bio_names sk_bio_drive_names = {DRIVES("", "")};

sk_bio_names sk_bio_action_names = {
    "stay", "push", "pull", "stop", "approach", "retreat", "get", "drop", "say_need", "rest",
    "travel_west", "travel_east", "travel_north", "travel_south", "wander",
    [SK_BIO_NONE] = "none"};

sk_bio_names sk_bio_object_names = {
    [SK_BIO_FIRST_PLANT] = EIGHT("plant_"), "plant_8", "plant_9", "plant_10", "plant_11",
    "plant_12", "plant_13", "plant_14", "plant_15",
    [SK_BIO_MATE] = "mate", "kin", "predator", "prey", "stranger",
    [SK_BIO_NONE] = "none"};

sk_bio_names sk_bio_sense_names = {
    "patted", "wounded", "bumped", "near_wall",
    [6] = "heard",
    [10] = "it_approaches", "it_retreats", "it_is_near", "it_is_active", "it_is_plant",
    "it_is_creature", "it_is_sibling", "it_is_parent", "it_is_child", "it_is_mate", "carrying",
    "it_has_cue_0", "it_has_cue_1", "it_has_cue_2", "it_has_cue_3", "it_has_cue_4",
    "it_lacks_cue_0", "it_lacks_cue_1", "it_lacks_cue_2", "it_lacks_cue_3", "it_lacks_cue_4",
    [SK_BIO_NONE] = "none"};

sk_bio_names sk_bio_stimulus_names = {
    "disappointed",
    [SK_BIO_ON_PATTED] = "patted",
    [SK_BIO_ON_WOUNDED] = "wounded", "it_approaches", "it_retreats", "bumped", "seen",
    [SK_BIO_ON_HEARD] = "heard", "stayed", "pushed", "pulled", "stopped", "approached",
    "retreated", "got", "dropped", "said_need", "rested", "slept", "travelled", "ate", "poisoned",
    "mated",
    [SK_BIO_ON_REFLEX] = REFLEXES("reflex.")};
/* NOLINTEND(bugprone-suspicious-missing-comma) */
/* clang-format on */

const char *const *sk_bio_cell_names(unsigned lobe)
{
    switch (lobe) {
    case SK_BIO_DRIVE:
        return sk_bio_drive_names;
    case SK_BIO_VERB:
    case SK_BIO_DECISION:
        return sk_bio_action_names;
    case SK_BIO_SOURCE:
    case SK_BIO_NOUN:
    case SK_BIO_ATTENTION:
        return sk_bio_object_names;
    case SK_BIO_SENSE:
        return sk_bio_sense_names;
    default:
        return NULL;
    }
}

static bool is_lobe_input(unsigned locus)
{
    return (locus - SK_BIO_AT_BRAIN) % SK_BIO_LOBE_LOCI < SK_BIO_LOBE_ACTIVITY;
}

bool sk_bio_takes_receptor(unsigned locus)
{
    return locus < SK_BIO_AT_BRAIN ? locus < SK_BIO_AT_MUSCLES
                                   : locus < SK_BIO_LOCI && is_lobe_input(locus);
}

bool sk_bio_takes_emitter(unsigned locus)
{
    return locus < SK_BIO_AT_BRAIN ? locus >= SK_BIO_AT_FREE
                                   : locus < SK_BIO_LOCI && !is_lobe_input(locus);
}
