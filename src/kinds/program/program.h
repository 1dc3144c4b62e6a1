/* The program kind: a genome of commands for a machine with two registers, after SimEv.
 *
 * `reg` and `mem` hold a place: 0 is the creature's own cell, 1 is north-east, and so on clockwise
 * to 8, north. So a place other than 0, modulo 8, is one of the grid's directions. */
#ifndef SK_KINDS_PROGRAM_H
#define SK_KINDS_PROGRAM_H

#include "world/island.h"

/* In the original's order, and then Skerry's own. Checkpoints store these numbers. */
// clang-format off
#define SK_EACH_COMMAND(DO)                                                                        \
    DO(NOP) DO(ENE) DO(MOV) DO(ATK) DO(REP) DO(INF)                                                \
    DO(LFN) DO(LFF) DO(LFD) DO(LFS) DO(LFB) DO(LFE) DO(LEI) DO(LDI) DO(LFY) DO(LFO)                \
    DO(CFN) DO(CFF) DO(CFD) DO(CFS) DO(CFB) DO(CFE) DO(CEI) DO(CDI) DO(CFY) DO(CFO)                \
    DO(RND) DO(IF0) DO(IFN) DO(IFE) DO(IFD) DO(TRN) DO(TRR) DO(TRL) DO(GOF) DO(GOB)                \
    DO(TO0) DO(TO1) DO(TO2) DO(TO3) DO(TO4) DO(TO5) DO(TO6) DO(TO7) DO(TO8)                        \
    DO(EOT) DO(SWP) DO(WME) DO(RME) DO(WSI) DO(RSI) DO(VIR) DO(IMM)                                \
    DO(LFT) DO(CFT) DO(LFP) DO(CFP) DO(CC1) DO(CC2) DO(CC3) DO(CC4) DO(CC5)
// clang-format on

#define SK_COMMAND_CONSTANT(name) SK_##name,
typedef enum { SK_EACH_COMMAND(SK_COMMAND_CONSTANT) SK_COMMANDS } sk_command;

enum { SK_ORIGINAL_COMMANDS = SK_LFT };
enum { SK_PLACES = SK_DIRECTIONS + 1, SK_LONGEST_PROGRAM = 4096, SK_MNEMONIC_LENGTH = 3 };

/* The statistics. First comes the use of each original command, and last that of the others. */
enum {
    SK_PROGRAM_INSTRUCTIONS = SK_ORIGINAL_COMMANDS,
    SK_PROGRAM_SENSOR_READS,
    SK_PROGRAM_SUN_ENERGY,
    SK_PROGRAM_ATTACK_ENERGY,
    SK_PROGRAM_INFECTIONS,
    SK_PROGRAM_INFECTIONS_RESISTED,
    SK_PROGRAM_SUN_SHARE,
    SK_PROGRAM_ATTACK_SHARE,
    SK_PROGRAM_GENOME_LENGTH,
    SK_PROGRAM_LONGEST_GENOME,
    SK_PROGRAM_GENOTYPES,
    SK_PROGRAM_DIVERSITY,
    SK_PROGRAM_LATER_USES
};

/* The statistic that counts a command's use. */
static inline int sk_program_use_of(int command)
{
    return command < SK_ORIGINAL_COMMANDS ? command
                                          : SK_PROGRAM_LATER_USES + command - SK_ORIGINAL_COMMANDS;
}

typedef struct {
    int32_t max_length, id_length, sun_energy, attack_energy, division_energy, newborn_energy;
    double move_cost, attack_cost, mutation_chance, infection_chance;
    bool eats_programs;

    uint32_t cost_of_move, cost_of_attack; /* in cost units */
    int32_t sure_room;                     /* energy that any of them can hold, up to division */
    uint32_t programs;                     /* the species of this kind, a bit for each */
    uint32_t prey;                         /* those that an attack feeds on */
    uint32_t threats;                      /* those that LFT finds */
    uint32_t repertoire_size;
    uint8_t repertoire[SK_COMMANDS]; /* the commands that mutation writes, in order */
} sk_program;

typedef struct {
    uint32_t id; /* a hash of the code or its start, never 0; derived */
    uint32_t length;
    uint16_t position; /* of the next command */
    uint8_t reg, mem;
    bool immune; /* its last turn ended in IMM */
    uint8_t code[];
} sk_program_mind;

extern const sk_kind sk_kind_program;

/* act.c */
void sk_program_act(sk_population *population, const uint32_t *slots, uint32_t count);
int32_t sk_program_reach(const sk_species *species, int32_t speed, int32_t sight);

/* faces.c */
void sk_program_prepare(sk_population *population);
void sk_program_survey(sk_population *population, uint32_t part, uint32_t parts);

/* genome.c */
void sk_program_found(const sk_species *species, sk_creature child, sk_random *random);
void sk_program_inherit(const sk_species *species, sk_creature child, const sk_creature *mother,
                        const sk_creature *father, sk_random *random);

/* mind.c */
void sk_program_forget(const sk_species *species, sk_creature creature, sk_random *random);
double sk_program_settle(const sk_species *species, sk_creature creature);
void sk_program_visit(const sk_species *species, void *mind, sk_section section, sk_codec *codec);

/* notation.c */
extern const char *const sk_mnemonics[SK_COMMANDS];

/* Reads UTF-8 mnemonics into a mind's code and length. An error has its line. */
sk_status sk_program_parse(const sk_program *program, const char *text, sk_program_mind *mind,
                           sk_error *error);
sk_status sk_program_parse_genome(const sk_species *species, void *mind, const char *file,
                                  const sk_buffer *bytes, sk_buffer *note, sk_error *error);
void sk_program_print(const sk_program_mind *mind, sk_buffer *out);

/* parts.c */
void sk_program_silence(const sk_species *species, void *mind, sk_part_choice *chosen,
                        void *context);

/* statistics.c */
void sk_program_declare_statistics(sk_species *species);
void sk_program_report(const sk_population *population, double *values);

#endif
