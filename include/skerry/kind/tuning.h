/* The part of skerry/kind.h that only saves time. Write the kind without it first. */
#ifndef SKERRY_KIND_TUNING_H
#define SKERRY_KIND_TUNING_H

#ifndef SKERRY_KIND_H
#error "Include skerry/kind.h instead"
#endif

/* NOLINTBEGIN(readability-redundant-declaration) */

/* ---- Vectors ----
 *
 *     SK_ALWAYS_INLINE void body(const job *work) { ... }
 *     static void name(const job *work, sk_simd simd);
 *     SK_FOR_EACH_WIDTH(name, body, const job *)
 *
 * compiles `body` for each width of vector, and name(work, sk_simd_of(population)) runs the one for
 * this CPU. The compiler keeps the order of each sum, so all give the same bits, and it can make
 * vectors only of an inner loop that runs over different sums. */

static inline sk_simd sk_simd_of(const sk_population *population);

/* exp(-x) for x from 0 to SK_FARTHEST_FALLOFF, in a form of which the compiler makes vectors. */
static inline double sk_falloff(double x);

/* sk_quad and sk_quad_bits are vectors of SK_QUAD floats and int32_t, which is four. They take C's
 * operators, and a comparison gives a mask. SK_QUAD_PICK(a, b, i, j, k, l) takes lanes 0 to 3 from
 * `a`, and 4 to 7 from `b`. For `min` and `max` no lane may be NaN, and CPUs differ on which of 0
 * and -0 they take. */
static inline sk_quad sk_quad_all(float value);
static inline sk_quad sk_quad_choose(sk_quad_bits mask, sk_quad chosen, sk_quad otherwise);
static inline sk_quad sk_quad_min(sk_quad a, sk_quad b);
static inline sk_quad sk_quad_max(sk_quad a, sk_quad b);
static inline sk_quad sk_quad_of_integers(sk_quad_bits value);
static inline sk_quad_bits sk_quad_truncate(sk_quad value);

/* ---- Memory ---- */

/* A population's arrays, which a loop can keep in registers. */
static inline sk_creature_arrays sk_arrays_of(const sk_population *population);

/* For `prepare`: sizes the scratch as a whole, and returns it. What it held may be lost. */
static inline void *sk_population_scratch(sk_population *population, size_t size);

/* Whether the cells outgrow the inner caches, so that prefetching pays. */
static inline bool sk_grid_is_large(const sk_grid *grid);

/* Some memory, in lines of SK_CACHE_LINE bytes; and a cell with those beside it, or nothing for
 * SK_NO_CELL. A function that only prefetches must be SK_ALWAYS_INLINE, or gcc drops the call. */
static inline void sk_prefetch(const void *start, size_t size);
static inline void sk_prefetch_around(const sk_grid *grid, uint32_t cell);

/* ---- Bitmaps ----
 *
 * Where many search for the same scarce thing, `survey` can set a bit for each cell where that may
 * be. A search then tests a whole row at once. */

static inline size_t sk_bitmap_size(const sk_grid *grid);
static inline void sk_bitmap_add_if(uint8_t *bitmap, uint32_t cell, bool condition);
static inline void sk_bitmap_add_shared(uint8_t *bitmap, uint32_t cell); /* among threads */

/* Makes one of so many parts of a bitmap of the cells that hold a plant of these types. */
void sk_bitmap_plants(uint8_t *bitmap, const sk_grid *grid, uint32_t types, uint32_t part,
                      uint32_t parts);

/* As sk_nearest, up to SK_WIDEST_BITMAP_RADIUS, but a cell is considered if the bitmap holds it. */
uint32_t sk_nearest_in(const sk_grid *grid, const sk_search *search, const uint8_t *bitmap);

/* ---- When a check can be skipped ---- */

/* Whether several threads may run `act` at once in this tick. */
static inline bool sk_is_tiled(const sk_population *population);

/* Whether nobody of another species stands on its island. */
bool sk_is_alone(const sk_population *population);

/* Whether sk_plant_suits can be false. */
static inline bool sk_is_picky(const sk_species *species);

/* The part of sk_is_fertile that depends on the body, with no branch; and whether that and sex are
 * all that sk_is_fertile and sk_can_pair ask here. */
static inline bool sk_is_ready_to_breed(const sk_breeding *breeding, const sk_body *body);
static inline bool sk_breeds_freely(const sk_population *population);

/* NOLINTEND(readability-redundant-declaration) */

#endif
