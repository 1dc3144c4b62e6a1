/* The statistics of a run: which variables there are, and one island's row of them.
 *
 * A row is an array of doubles, which hold every count exactly. */
#ifndef SK_WORLD_CENSUS_H
#define SK_WORLD_CENSUS_H

#include "skerry/plugin.h"
#include "world/island.h"
#include "world/selection.h"

/* The dimensions that a variable may have after tick and island. */
typedef enum {
    SK_AXIS_NONE,
    SK_AXIS_SPECIES,
    SK_AXIS_PLANT,
    SK_AXIS_MARKER,
    SK_AXIS_LABEL,
    SK_AXIS_AGE_CLASS,
    SK_AXIS_BIN,
    SK_AXES
} sk_axis;

enum { SK_BINS = 32 };

typedef struct {
    const char *name;
    const char *long_name;
    const char *units;
    sk_number type; /* as stored: SK_I32, SK_I64 or SK_F64 */
    sk_axis axes[2];
    bool is_count;     /* over the ticks since the previous row */
    double *bin_edges; /* of a histogram: SK_BINS + 1 */
    size_t offset;     /* within a row */
    size_t width;
    bool omitted;
    bool is_thinned; /* a long run has it only in some rows; a count then covers those between */
} sk_variable;

/* Age, generation and parent's age are summarised as traits are, and come before them. */
enum { SK_AGE, SK_GENERATION, SK_PARENT_AGE, SK_LIFE_MEASURES };

/* A summary is these five variables in a row. */
enum { SK_MEAN, SK_VARIANCE, SK_LEAST, SK_GREATEST, SK_HISTOGRAM };

/* The variables that every run has, which come first. */
enum {
    SK_VAR_POPULATION,
    SK_VAR_NATIVES,
    SK_VAR_ENERGY_TOTAL,
    SK_VAR_LAST_ALIVE,
    SK_VAR_BIRTHS,
    SK_VAR_BIRTHS_TO_IMMIGRANTS,
    SK_VAR_INTRODUCED,
    SK_VAR_DEATHS,
    SK_VAR_DEATHS_BY_CAUSE,
    SK_VAR_EMIGRANTS = SK_VAR_DEATHS_BY_CAUSE + SK_DROWNING,
    SK_VAR_LOST_AT_SEA,
    SK_VAR_AT_SEA,
    SK_VAR_IMMIGRANTS,
    SK_VAR_TURNED_AWAY,
    SK_VAR_CREATURE_STEPS,
    SK_VAR_PLANTS,
    SK_VAR_PLANT_ENERGY,
    SK_VAR_MEALS,
    SK_VAR_MEALS_BY_AGE,
    SK_VAR_POISON_MEALS_BY_AGE,
    SK_VAR_ALLELE_COUNT,
    SK_VAR_ANCESTRY,
    SK_VAR_LAND,
    SK_FIXED_VARIABLES
};

/* Those that follow them if the model has a sea. */
enum { SK_VAR_DROWNED = SK_FIXED_VARIABLES, SK_VAR_SEA_LEVEL, SK_VAR_UPLIFT };

/* Those of a model with a mainland, from the census's `first_of_taxa`. */
enum {
    SK_VAR_RICHNESS,
    SK_VAR_COLONISATIONS,
    SK_VAR_EXTINCTIONS,
    SK_VAR_MAINLAND_ARRIVALS,
    SK_TAXON_VARIABLES
};

/* Those of a model with cues, from the census's `first_of_rules`. */
enum { SK_VAR_WRONG_MEALS, SK_VAR_RIGHT_UNDERFOOT, SK_VAR_WRONG_UNDERFOOT, SK_RULE_VARIABLES };

/* Where one species' summaries and its kind's statistics are among the variables. */
typedef struct {
    size_t summaries[SK_LIFE_MEASURES + SK_MOST_TRAITS];
    size_t statistics[SK_MOST_STATISTICS];
    size_t allele_counts[SK_MOST_LOCI], genetic_variances[SK_MOST_TRAITS];
} sk_census_places;

/* A plugin's statistic that the config asks for. */
typedef struct {
    const sk_plugin_statistic *statistic;
    const void *settings;
    size_t variable;
} sk_measure;

typedef struct {
    sk_variable *variables;
    size_t count;
    size_t capacity;
    size_t width; /* of a row */
    size_t first_of_taxa;
    size_t incompatibility_load, sterile; /* their places, if any species has incompatibilities */
    size_t refusals;                      /* its place, if any species chooses its mates */
    size_t misses;                        /* its place, if the model has niches or teams */
    size_t first_of_rules;                /* if it has cues */
    size_t inviable;                      /* the variable, if any species selects */
    size_t axis_sizes[SK_AXES];
    sk_census_places *places; /* for each species */
    sk_measure *measures;
    size_t measure_count;
    sk_arena arena;
} sk_census;

void sk_census_init(sk_census *census, const sk_model *model);
void sk_census_free(sk_census *census);

/* Gives it a variable, unless its name is taken. `measures` must have room. */
bool sk_census_add_measure(sk_census *census, sk_measure measure);

/* Fills a row. It draws nothing and changes nothing. What is omitted may be passed over, and in a
 * thin row also what is thinned. */
void sk_census_take(const sk_census *census, const sk_island *island, double *row);
void sk_census_take_thin(const sk_census *census, const sk_island *island, double *row);

/* After a thin row, the counts that are thinned go on running. */
void sk_census_restart_counts(const sk_census *census, sk_population *population, bool thin);

/* Ages and generations have no upper limit, so their bins widen: 0, 1, 2, 3, 4, 6, 8, 12, 16... */
static inline unsigned sk_widening_bin(uint32_t value)
{
    if (value < 4) {
        return value;
    }
    unsigned top = 31 - (unsigned)__builtin_clz(value);
    unsigned bin = 2 * top + (value >> (top - 1) & 1);
    return bin < SK_BINS ? bin : SK_BINS - 1;
}

#endif
