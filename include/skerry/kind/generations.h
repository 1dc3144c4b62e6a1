/* The part of skerry/kind.h for kinds that do not stand, whose every tick is a generation.
 *
 * Such a kind has no `act`. Its `think` gets all the living at once, and ends by calling
 * sk_generation_breed or sk_generation_replace. */
#ifndef SKERRY_KIND_GENERATIONS_H
#define SKERRY_KIND_GENERATIONS_H

#ifndef SKERRY_KIND_H
#error "Include skerry/kind.h instead"
#endif

/* NOLINTBEGIN(readability-redundant-declaration) */

/* Room for the fitness of each of the living, for `think` to fill. */
double *sk_generation_fitness(sk_population *population);

/* Replaces the living by `unplaced_count` young, whose parents are drawn with replacement, in
 * proportion to their fitness and as the species' taxa and `mating` allow. `fitness` is the room
 * above, or NULL if all are as fit. Each is finite and 0 or more; if all are 0, none is born. */
void sk_generation_breed(sk_population *population, double *fitness);

/* For a kind that picks the parents itself: room for up to `unplaced_count` couples, in place of
 * that for fitness. Each then has one child, and all who were here die of old age. */
sk_couple *sk_generation_couples(sk_population *population, uint32_t count);
void sk_generation_replace(sk_population *population, const sk_couple *couples, uint32_t count);

/* The factor that the species' `loci` and `incompatibilities` give to a creature's fitness, from 0
 * to 1; and whether it can be below 1. */
double sk_viability(const sk_population *population, sk_creature creature);
static inline bool sk_viability_varies(const sk_species *species);

/* The slots of the living in the order of a trait, lowest first. Release them with free(). */
uint32_t *sk_slots_by_trait(const sk_population *population, uint32_t trait);

/* ---- Parameters that differ by habitat ----
 *
 * The readers are for `configure`. Each takes a parameter of type SK_JSON, and its path within the
 * species for messages. What they give lasts as the memory of sk_model_alloc does. */

/* The island's place in a table by habitat. */
static inline uint32_t sk_habitat_of(const sk_population *population);

/* Reads {"HABITAT": NUMBER, ...} into a table, with 0 for other habitats; NULL if it is empty. */
sk_status sk_habitat_numbers_read(const sk_model *model, const sk_json *object, const char *key,
                                  double low, double high, const double **table, sk_error *error);

/* A selected locus that is on no chromosome, and whose alleles the kind keeps in its minds. */
typedef struct {
    const char *name;
    double frequency, mutation;
    const double (*fitness)[3]; /* by habitat, and by copies of allele 1 */
} sk_unlinked_locus;

/* Reads an object of up to 32 of them, in the order of their names. The table is for the `fields`
 * of the parameter's row. */
sk_status sk_unlinked_loci_read(const sk_model *model, sk_json *object, const char *key,
                                const sk_unlinked_locus **loci, uint32_t *count, sk_error *error);
extern const sk_field sk_unlinked_locus_fields[];

/* NOLINTEND(readability-redundant-declaration) */

#endif
