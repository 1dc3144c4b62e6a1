/* Writing a kind: a mind for Skerry's creatures. docs/kind-api.md is the guide.
 *
 * Fill in an sk_kind (skerry/kind/types.h), and call what is declared here from its hooks. What
 * these headers name is promised, as source: code that builds against one release builds against
 * the next, but must be built again. The private headers only let hot calls be inlined. Use nothing
 * else of theirs, and no member of a handle. */
#ifndef SKERRY_KIND_H
#define SKERRY_KIND_H

#ifdef __cplusplus
#error "skerry/kind.h needs C11. Write the hooks in a C file, and call C++ from there"
#endif

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "skerry/kind/types.h"

/* Private. It defines SK_KIND_LAYOUT, a fingerprint of all that a kind is compiled against. */
#include "world/kind_inline.h"

/* For kinds with no place, whose ticks are generations; and for the last factor of two in speed. */
#include "skerry/kind/generations.h"
#include "skerry/kind/tuning.h"

/* Rises when something is added. Nothing is taken away. */
#define SK_KIND_VERSION 1

/* NOLINTBEGIN(readability-redundant-declaration) */

/* ---- Failing ----
 *
 * `configure` refuses a config with
 *     return sk_fail(error, SK_BAD_INPUT, "KIND.KEY: %d is too many", count);  */

/* From any hook, on any thread. It ends a run on all ranks with this cause, and the last checkpoint
 * stays good. In a live simulation the step returns the cause instead. It leaves by longjmp, so
 * first release what the hook holds. */
_Noreturn void sk_hook_fail(const char *format, ...) __attribute__((format(printf, 1, 2)));

/* ---- The model ---- */

/* Plant types and species are numbered from 0, in the order of their names. */
static inline uint32_t sk_plant_type_count(const sk_model *model);
static inline const char *const *sk_plant_type_names(const sk_model *model);
static inline uint32_t sk_species_count(const sk_model *model);

/* So are the cues that plants show, of which there are at most SK_MOST_CUES. */
static inline uint32_t sk_cue_count(const sk_model *model);
static inline const char *const *sk_cue_names(const sk_model *model);

/* Those that a type of plant shows, a bit for each. */
static inline unsigned sk_cues_shown(const sk_model *model, uint32_t type);

/* The species that eat this one or, if it is `wary`, attack it for nothing; a bit for each. */
uint32_t sk_predators_of(const sk_model *model, uint32_t species);

/* Zeroed memory that lasts as long as the model, for tables too large for the settings. Keep it
 * when `configure` runs again, and never write to it then: other islands share it. */
void *sk_model_alloc(const sk_model *model, size_t count, size_t size);

/* Zeroed memory for a hook's own use, never NULL. Release it with free(). */
void *sk_alloc(size_t count, size_t size);

/* ---- A species ---- */

/* For `configure`. */
void sk_species_require(sk_species *species, sk_needs needs);

/* For `configure`: adds the statistic KIND_NAME. They are numbered from 0 in the order declared.
 * `unit`, which is NULL for a pure number, and `help` must outlive the run. */
uint32_t sk_species_declare(sk_species *species, sk_statistic_type type, const char *name,
                            const char *unit, const char *help);

/* For `configure`: the place among a creature's traits of the one with this name. The message for a
 * missing (NULL) or unknown name starts with `key`. */
sk_status sk_resolve_trait(const sk_species *species, const char *name, const char *key,
                           int32_t *trait, sk_error *error);

/* The struct that the kind's `fields` fill. Only `configure` may write to it. */
static inline void *sk_settings_of(const sk_species *species);

static inline uint32_t sk_species_index(const sk_species *species);
static inline const sk_energy *sk_energy_of(const sk_species *species);
static inline const sk_breeding *sk_breeding_of(const sk_species *species);
static inline const sk_learning *sk_learning_of(const sk_species *species);
static inline bool sk_is_sexual(const sk_species *species);

/* The key `mutation`, by which a kind scales all its own. */
static inline double sk_mutation_of(const sk_species *species);

/* What it eats: a bit for each plant type, and for each species. */
static inline uint32_t sk_plant_diet(const sk_species *species);
static inline uint32_t sk_prey_diet(const sk_species *species);

/* `energy.upkeep`, as `size` scales it for a body with these traits. */
static inline double sk_body_upkeep(const sk_species *species, const float *traits);

/* ---- A population ----
 *
 * Its creatures are in slots from 0, and keep them for a tick. The dead stay until it ends. */

static inline const sk_species *sk_species_of(const sk_population *population);
static inline const sk_grid *sk_grid_of(const sk_population *population);
static inline uint32_t sk_island_index(const sk_population *population);
static inline int64_t sk_tick_of(const sk_population *population);
static inline const sk_weather *sk_weather_of(const sk_population *population);

/* That of any species on the same island. Read only its counts and bodies. */
static inline const sk_population *sk_population_of(const sk_population *population,
                                                    uint32_t species);

/* How many live here, outside `act`; and, within a tick, how many did when it began. */
static inline uint32_t sk_living_count(const sk_population *population);
static inline uint32_t sk_acting_count(const sk_population *population);

static inline sk_creature sk_creature_at(const sk_population *population, uint32_t slot);
static inline sk_body *sk_body_at(const sk_population *population, uint32_t slot);
static inline float *sk_traits_at(const sk_population *population, uint32_t slot);
static inline void *sk_mind_at(const sk_population *population, uint32_t slot);

/* Whether it has died in this tick. */
static inline bool sk_is_gone(const sk_body *body);

/* Unique in the run, and the creature's from its first tick on. */
static inline int64_t sk_id_of(const sk_life *life);

/* `scratch_size` bytes for each slot, side by side, in which `think` leaves its choices for `act`.
 * They start each tick with no set value. */
static inline void *sk_scratch_of(const sk_population *population);

/* The counters, indexed as the statistics were declared. Only add to them. */
static inline int64_t *sk_counters_of(const sk_population *population);

/* ---- Senses ----
 *
 * A cell is a number that means something only on its own island. */

/* SK_PLANT, SK_WATER, SK_ROCK and SK_CREATURE. */
static inline uint8_t sk_cell_content(const sk_grid *grid, uint32_t cell);

/* The type of the plant here, or -1. */
static inline int sk_cell_plant(const sk_grid *grid, uint32_t cell);

/* The cues that are on in the plant here, a bit for each. There must be a plant. */
static inline unsigned sk_cell_cues(const sk_population *population, uint32_t cell);

/* The contents of a square, row by row from its north-west corner: (2 radius + 1)^2 bytes. What
 * lies past an edge that ends in sea is water. It is fastest if the radius is a constant. */
static inline void sk_cells_around(const sk_grid *grid, uint32_t cell, int32_t radius,
                                   uint8_t *contents);

/* Who is on a cell that has SK_CREATURE. */
static inline sk_ref sk_cell_occupant(const sk_grid *grid, uint32_t cell);
static inline uint32_t sk_ref_species(sk_ref ref);
static inline uint32_t sk_ref_slot(sk_ref ref);
static inline const sk_body *sk_body_of(const sk_population *population, sk_ref ref);

/* The next cell in a direction, which is taken modulo 8. Past an edge that ends in sea it is water.
 */
static inline uint32_t sk_neighbour(const sk_grid *grid, uint32_t cell, unsigned direction);

/* From a cell to its x and y, and back: wrapped, or SK_NO_CELL past an edge that ends in sea. */
static inline sk_point sk_cell_point(const sk_grid *grid, uint32_t cell);
uint32_t sk_cell_at(const sk_grid *grid, int32_t x, int32_t y);

/* All of the island's cells are below this. Check one that a mind remembers. */
static inline uint32_t sk_cell_limit(const sk_grid *grid);

/* The shortest way from one cell to another, and its steps, ignoring what is in the way. */
sk_point sk_cell_offset(const sk_grid *grid, uint32_t from, uint32_t to);
int32_t sk_cell_distance(const sk_grid *grid, uint32_t from, uint32_t to);

/* The direction nearest to an offset; north for none. */
unsigned sk_direction_of(sk_point offset);

/* The nearest cell that passes the search; that holds a plant of these types; or that holds a
 * creature of these species (a bit for each), other than the one on `cell`. Or SK_NO_CELL. */
uint32_t sk_nearest(const sk_grid *grid, const sk_search *search);
uint32_t sk_nearest_plant(const sk_grid *grid, uint32_t cell, int32_t radius, uint32_t types,
                          uint32_t spin);
uint32_t sk_nearest_creature(const sk_grid *grid, uint32_t cell, int32_t radius, uint32_t species,
                             uint32_t spin);

/* Whether any cell is water. The sea past the edges does not count. It may search them all. */
bool sk_terrain_has_water(const sk_grid *grid);

/* Whether, for all its `feeding` says, the plant on this cell is worth this creature's trying. */
static inline bool sk_plant_suits(const sk_population *population, uint32_t slot, uint32_t cell);

/* The `energy` of the plant on this cell, as far as it has grown. There must be one. A meal's true
 * outcome is in the eater's `meal`. */
static inline int32_t sk_plant_worth(const sk_population *population, uint32_t cell);

/* Whether `size` puts this prey beyond the hunter. */
static inline bool sk_is_too_large(const sk_population *hunters, uint32_t slot, sk_ref prey);

/* ---- Actions ----
 *
 * They are for `act`, and the world counts them. None costs energy unless the kind charges it. */

/* One step, if the way is free. The heading stays as it was. */
static inline bool sk_step(sk_population *population, uint32_t slot, unsigned direction);

/* One step in this direction or, if that is blocked, up to a right angle from it; and likewise away
 * from a cell. The creature then faces the way it went. */
bool sk_step_around(sk_population *population, uint32_t slot, unsigned direction);
bool sk_flee(sk_population *population, uint32_t slot, uint32_t cell);

/* One or more steps, mostly onward; false if it ends where it began. */
static inline bool sk_wander_for(sk_population *population, uint32_t slot, unsigned steps,
                                 sk_random *random);

/* Eats the plant on a cell, if there is one in its diet. With `feeding`, or too few helpers, it may
 * miss, which leaves the plant standing. Poison or a rule may kill the eater. */
bool sk_eat(sk_population *population, uint32_t slot, uint32_t cell);

/* Wounds a creature by up to `damage`, and kills it if that was all it had. If the attacker
 * `feeds`, which is for its kind to say (see sk_prey_diet), the energy is its meal, but prey that
 * is too large comes to no harm. Returns what the victim lost. */
int32_t sk_attack(sk_population *population, uint32_t slot, sk_ref victim, int32_t damage,
                  bool feeds);

/* Takes up to 30,000 energy, which may be a fraction. Whoever has none as the tick ends, starves.
 */
static inline void sk_charge(sk_body *body, double energy);

/* Does nothing to one that is already gone. */
void sk_kill(sk_population *population, uint32_t slot, sk_cause cause);

/* How far a turn may reach in this tick: at least what `reach` asked for, or else INT32_MAX. */
static inline int32_t sk_reach_of(const sk_population *population);

/* ---- Breeding ----
 *
 * Most kinds ask for `breeds_unprompted`, and need none of this. */

/* Whether it could be a mother now: old and rich enough, not male, and not pregnant. */
bool sk_is_fertile(const sk_population *population, uint32_t slot);

/* Breeds if it is fertile: alone, with the nearest mate in sight, or with the one that it chooses.
 * False if it does not. It reaches as far as the creature sees, and at least one cell. */
bool sk_breed_nearby(sk_population *population, uint32_t mother);

/* The rest are for kinds in which a suitor comes to a mother. */

/* Whether two of a sexual species are of sexes and taxa that can mate. */
static inline bool sk_can_pair(const sk_population *population, uint32_t slot, uint32_t other);

/* Whether she takes him, by the species' `mating`. His rivals are those within sk_choice_reach of
 * her who can sire, and who pass `is_able` if it is not NULL. */
bool sk_accepts(sk_population *population, uint32_t mother, uint32_t suitor,
                bool (*is_able)(const sk_population *population, uint32_t slot));
static inline int32_t sk_choice_reach(const sk_species *species, int32_t sight);

/* Conceives a litter of the size that `breeding` says. `father` is SK_NO_SLOT for clones. The world
 * delivers it after `gestation` ticks, or leaves that to the kind if it is SK_NEVER. */
void sk_conceive_litter(sk_population *population, uint32_t mother, uint32_t father,
                        uint32_t gestation);

/* Delivers as many as have room beside her, each with this share of her energy. */
void sk_deliver_litter(sk_population *population, uint32_t mother, double share);

/* ---- Chance and maths ----
 *
 * These give the same bits everywhere, as do +, -, *, /, sqrt, floor and fabs. libm's exp, log,
 * pow, sin and tanh do not. Never draw twice in one expression: compilers differ on the order. */

/* The stream for `think` and `act`. */
static inline sk_random *sk_creature_stream(const sk_population *population);

static inline uint64_t sk_random_bits(sk_random *random);
static inline uint32_t sk_random_below(sk_random *random, uint32_t limit);
static inline double sk_random_unit(sk_random *random); /* from 0 up to, but not including, 1 */
static inline bool sk_random_chance(sk_random *random, double probability);
double sk_random_normal(sk_random *random); /* mean 0, standard deviation 1 */

/* How many trials fail before one succeeds; UINT32_MAX when that is more. It finds the few genes
 * that mutate without a draw for each. */
uint32_t sk_random_gap(sk_random *random, double probability);

double sk_exp(double x);
double sk_log(double x);           /* x > 0 */
double sk_sin_turns(double turns); /* of an angle in whole turns */
double sk_cos_turns(double turns);

static inline double sk_clamp(double value, double low, double high); /* NaN gives `low` */
static inline int64_t sk_min(int64_t a, int64_t b);
static inline int64_t sk_max(int64_t a, int64_t b);

/* ---- The codec ----
 *
 * The kind's `visit` names each field of a mind with its range, and that one walk serves migration,
 * checkpoints, the digest and JSON, in both directions. Reading checks every range, which includes
 * its ends and excludes NaN. After a fault every value read is the low end of its range, so a walk
 * needs no checks of its own. A plugin's value that is out of range as it is saved ends the run.
 *
 *     SK_VISIT(codec, name, pointer, low, high)
 *     SK_VISIT_ARRAY(codec, name, pointer, count, low, high)
 *
 * These take a pointer to float, double, int64_t, or an integer of 8, 16 or 32 bits. */

void sk_visit_flag(sk_codec *codec, const char *name, bool *flag);

/* An index into `names`, which JSON shows as that name. */
void sk_visit_choice(sk_codec *codec, const char *name, uint8_t *value, const char *const *names,
                     size_t name_count);

/* The length of the array of the same name, which must be visited next. */
void sk_visit_length(sk_codec *codec, const char *name, uint32_t *length, uint32_t low,
                     uint32_t high);

/* Open and close an object within the JSON. */
void sk_visit_enter(sk_codec *codec, const char *name);
void sk_visit_leave(sk_codec *codec);

/* False only when reading JSON that lacks the key: for fields that a person may leave out. */
bool sk_visit_has(sk_codec *codec, const char *name);

static inline bool sk_codec_reads(const sk_codec *codec);
static inline bool sk_codec_is_json(const sk_codec *codec);

/* Records a fault in what was read, for checks that a range cannot express. */
void sk_codec_fail(sk_codec *codec, const char *name, const char *format, ...)
    __attribute__((format(printf, 3, 4)));

/* NOLINTEND(readability-redundant-declaration) */

#endif
