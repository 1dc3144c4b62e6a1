#include "world/counts.h"

#include <string.h>

#include "world/visit.h"

enum { LONGEST_NAME = sizeof((sk_statistic *)NULL)->name - 1 };

#define TALLY(member)                                                                              \
    {                                                                                              \
#member, offsetof(sk_tallies, member), sizeof((sk_tallies *)NULL)->member                  \
    }

static const struct {
    const char *name;
    size_t offset, size;
} TALLIES[] = {TALLY(births),
               TALLY(births_to_immigrants),
               TALLY(introduced),
               TALLY(deaths),
               TALLY(emigrants),
               TALLY(lost_at_sea),
               TALLY(immigrants),
               TALLY(turned_away),
               TALLY(creature_steps),
               TALLY(meals),
               TALLY(misses),
               TALLY(meals_by_age),
               TALLY(poison_meals_by_age),
               TALLY(mainland_arrivals),
               TALLY(colonisations),
               TALLY(refusals),
               TALLY(wrong_meals),
               TALLY(right_underfoot),
               TALLY(wrong_underfoot),
               TALLY(extinctions)};

typedef struct {
    const char *name;
    int64_t *values;
    size_t length;
} named_counts;

/* A population's tallies, then its kind's counters. */
static size_t list_length(const sk_population *population)
{
    return SK_COUNT(TALLIES) + population->species->statistic_count;
}

static named_counts list_item(sk_population *population, size_t i)
{
    if (i < SK_COUNT(TALLIES)) {
        return (named_counts){TALLIES[i].name,
                              (int64_t *)((char *)&population->tallies + TALLIES[i].offset),
                              TALLIES[i].size / sizeof(int64_t)};
    }
    i -= SK_COUNT(TALLIES);
    return (named_counts){population->species->statistics[i].name, &population->counters[i], 1};
}

/* Counts that the reader does not have are dropped. */
static named_counts find(sk_population *population, const char *name)
{
    for (size_t i = 0; i < list_length(population); i++) {
        named_counts counts = list_item(population, i);
        if (strcmp(counts.name, name) == 0) {
            return counts;
        }
    }
    return (named_counts){name};
}

static void visit_values(sk_codec *codec, named_counts counts, uint32_t stored)
{
    for (uint32_t i = 0; i < stored && !codec->failed; i++) {
        int64_t unused = 0;
        SK_VISIT(codec, counts.name, i < counts.length ? &counts.values[i] : &unused,
                 -SK_LARGEST_ID, SK_LARGEST_ID);
    }
}

void sk_visit_counts(sk_codec *codec, const char *name, int64_t *counts, size_t count)
{
    uint32_t stored = (uint32_t)count;
    SK_VISIT(codec, name, &stored, 0, UINT32_MAX);
    visit_values(codec, (named_counts){name, counts, count}, stored);
}

/* An empty name ends the list. */
static void visit_name(sk_codec *codec, char name[LONGEST_NAME + 1])
{
    uint8_t length = (uint8_t)strlen(name);
    SK_VISIT(codec, "name of a count", &length, 0, LONGEST_NAME);
    sk_visit_bytes(codec, "name of a count", name, length);
    name[length] = '\0';
}

/* Zeros at the end of a list are left out, and so is a list of nothing else. */
static void write_named(sk_population *population, sk_codec *codec)
{
    char name[LONGEST_NAME + 1];
    for (size_t i = 0; i < list_length(population); i++) {
        named_counts counts = list_item(population, i);
        while (counts.length > 0 && counts.values[counts.length - 1] == 0) {
            counts.length--;
        }
        if (counts.length > 0) {
            visit_name(codec, memcpy(name, counts.name, strlen(counts.name) + 1));
            sk_visit_counts(codec, name, counts.values, counts.length);
        }
    }
    visit_name(codec, (char[LONGEST_NAME + 1]){0});
}

static void read_named(sk_population *population, sk_codec *codec)
{
    char name[LONGEST_NAME + 1] = "";
    for (visit_name(codec, name); *name; visit_name(codec, name)) {
        named_counts counts = find(population, name);
        sk_visit_counts(codec, name, counts.values, counts.length);
    }
}

/* Packed version 1 has no names. Its tallies are these, and a kind's counters are the first that it
 * declares. */
static void read_by_position(sk_population *population, sk_codec *codec)
{
    static const struct {
        const char *name;
        uint32_t length;
    } order[] = {{"births", 1},         {"births_to_immigrants", 1},
                 {"introduced", 1},     {"deaths", 7},
                 {"emigrants", 1},      {"lost_at_sea", 1},
                 {"immigrants", 1},     {"turned_away", 1},
                 {"creature_steps", 1}, {"meals", 16},
                 {"meals_by_age", 10},  {"poison_meals_by_age", 10}};
    for (size_t i = 0; i < SK_COUNT(order); i++) {
        visit_values(codec, find(population, order[i].name), order[i].length);
    }
    SK_VISIT(codec, "last_alive", &population->last_alive, -1, SK_MOST_TICKS);
    sk_visit_counts(codec, "counters", population->counters, population->species->statistic_count);
}

static void check_tallies(const sk_population *population, sk_codec *codec)
{
    const int64_t *tallies = (const int64_t *)&population->tallies;
    for (size_t i = 0; i < sizeof(sk_tallies) / sizeof *tallies; i++) {
        if (tallies[i] < 0) {
            sk_codec_fail(codec, "tallies", "one is below 0");
        }
    }
}

void sk_island_visit_tallies(sk_island *island, sk_codec *codec)
{
    for (uint32_t s = 0; s < island->model->species_count; s++) {
        sk_population *population = &island->populations[s];
        if (codec->version == 1) {
            read_by_position(population, codec);
        } else {
            SK_VISIT(codec, "last_alive", &population->last_alive, -1, SK_MOST_TICKS);
            (sk_codec_reads(codec) ? read_named : write_named)(population, codec);
        }
        check_tallies(population, codec);
    }
}
