/* The kind's parameters, and its entry in the registry. */
#include "kinds/program/program.h"

#include <stdalign.h>

#include "world/energy.h"
#include "world/senses.h"

_Static_assert(SK_COMMANDS - SK_CC1 == SK_MOST_CUES, "a check for each cue");

static const sk_field FIELDS[] = {
    {SK_FIELD(sk_program, max_length, SK_INT), "64",
     "The longest genome. Every creature takes this many bytes for its code.", 3,
     SK_LONGEST_PROGRAM, "commands", SK_SHAPE},
    {SK_FIELD(sk_program, id_length, SK_INT), "0",
     "How many of a genome's first commands make its ID. At 0 they all do.", 0, SK_LONGEST_PROGRAM,
     "commands"},
    {SK_FIELD(sk_program, sun_energy, SK_INT), "4", "What ENE gathers.", 0, 30000, "energy",
     SK_LIVE},
    {SK_FIELD(sk_program, move_cost, SK_REAL), "1", "Cost of a step made by MOV.", 0, 1000,
     "energy", SK_LIVE},
    {SK_FIELD(sk_program, attack_cost, SK_REAL), "3", "Cost of ATK, whatever it finds.", 0, 1000,
     "energy", SK_LIVE},
    {SK_FIELD(sk_program, attack_energy, SK_INT), "40", "The most that ATK takes from its victim.",
     0, 30000, "energy", SK_LIVE},
    {SK_FIELD(sk_program, eats_programs, SK_FLAG), "true",
     "Whether ATK feeds on every species of this kind, as well as on those in `eats`.",
     .flags = SK_LIVE},
    {SK_FIELD(sk_program, division_energy, SK_INT), "100", "REP divides above this energy.", 2,
     SK_MOST_ENERGY, "energy", SK_LIVE},
    {SK_FIELD(sk_program, newborn_energy, SK_INT), "25",
     "What parent and child each have after dividing.", 1, SK_MOST_ENERGY, "energy", SK_LIVE},
    {SK_FIELD(sk_program, mutation_chance, SK_REAL), "0.1",
     "Chance that a child has one command substituted, inserted or deleted.", 0, 1, "per birth",
     SK_LIVE},
    {SK_FIELD(sk_program, infection_chance, SK_REAL), "0.1",
     "Chance that VIR rewrites a program that is not immune.", 0, 1, NULL, SK_LIVE},
    {0}};

static const sk_preset PRESETS[] = {{"eats", "[]"},
                                    {"energy.initial", "25"},
                                    {"energy.upkeep", "0"},
                                    {"traits.lifespan.initial", "200"},
                                    {"program.id_length", "3", 2},
                                    {"program.attack_energy", "15", 2},
                                    {"program.attack_cost", "6", 2},
                                    {"program.infection_chance", "0.02", 2},
                                    {0}};

static sk_status check_division(const sk_species *species, sk_error *error)
{
    const sk_program *program = species->settings;
    if (program->newborn_energy > program->division_energy / 2) {
        return sk_fail(error, SK_BAD_INPUT,
                       "program.newborn_energy: %d is above half of division_energy, %d, so "
                       "dividing would make energy",
                       program->newborn_energy, program->division_energy);
    }
    if (program->division_energy >= species->energy.capacity) {
        return sk_fail(error, SK_BAD_INPUT,
                       "program.division_energy: %d is not below energy.capacity, %d, so none "
                       "could ever divide",
                       program->division_energy, species->energy.capacity);
    }
    return SK_OK;
}

/* Mutation adds to the original commands only those that have something to find in this world. */
static void list_repertoire(const sk_species *species, const sk_model *model)
{
    sk_program *program = species->settings;
    uint64_t cues = 0;
    for (uint32_t type = 0; type < model->plant_count; type++) {
        cues |= sk_eats_plant(species, (int)type) ? model->cues_of[type] : 0;
    }
    uint64_t commands = ((UINT64_C(1) << SK_ORIGINAL_COMMANDS) - 1) | cues << SK_CC1;
    commands |= species->wary && program->threats ? UINT64_C(3) << SK_LFT : 0;
    commands |= cues ? UINT64_C(3) << SK_LFP : 0;
    for (program->repertoire_size = 0; commands; commands &= commands - 1) {
        program->repertoire[program->repertoire_size++] = (uint8_t)__builtin_ctzll(commands);
    }
}

static sk_status configure(sk_species *species, const sk_model *model, sk_error *error)
{
    sk_program *program = species->settings;
    program->cost_of_move = sk_cost(program->move_cost);
    program->cost_of_attack = sk_cost(program->attack_cost);
    program->sure_room = sk_size_matters(&species->size) ? 0 : program->division_energy;
    program->programs = 0;
    for (uint32_t s = 0; s < model->species_count; s++) {
        program->programs |= (uint32_t)(model->species[s].kind == species->kind) << s;
    }
    program->prey = species->prey_diet | (program->eats_programs ? program->programs : 0);
    program->threats = sk_predators_of(model, species->index) & ~(1U << species->index);
    list_repertoire(species, model);
    species->mind_size = sk_round_up(offsetof(sk_program_mind, code) + (size_t)program->max_length,
                                     alignof(sk_program_mind));
    sk_program_declare_statistics(species);
    return check_division(species, error);
}

static sk_habits habits(const sk_species *species)
{
    const sk_program *program = species->settings;
    return (sk_habits){.light = program->sun_energy,
                       .blow = program->attack_energy,
                       .blow_key = "attack_energy",
                       .eats_underfoot = true};
}

const sk_kind sk_kind_program = {
    .name = "program",
    .help = "A short program of commands that gathers sunlight, attacks, infects and divides.",
    .abilities = SK_CAN_STAND | SK_CAN_STARVE | SK_CAN_AGE | SK_CAN_EAT | SK_CAN_CLONE,
    .fields = FIELDS,
    .settings_size = sizeof(sk_program),
    .presets = PRESETS,
    .attacks_all = true,
    .configure = configure,
    .prepare = sk_program_prepare,
    .survey = sk_program_survey,
    .act = sk_program_act,
    .reach = sk_program_reach,
    .found = sk_program_found,
    .inherit = sk_program_inherit,
    .forget = sk_program_forget,
    .settle = sk_program_settle,
    .visit = sk_program_visit,
    .parse_genome = sk_program_parse_genome,
    .report = sk_program_report,
    .habits = habits,
    .silence = sk_program_silence,
};
