#include <stdio.h>
#include <string.h>

#include "base/random.h"
#include "fixture.h"

#define CONFIG                                                                                     \
    "{'ticks': %d, 'world': {'width': 4, 'height': 4},"                                            \
    " 'species': {'a': {'kind': 'blocks'}}, 'events': [%s]}"

/* A pulse lasts one tick, so two of them clash only when they fall together. */
static void add_pulse(sk_buffer *events, const char *key, int usual, int unusual, int at, int every)
{
    for (int late = 0; late < 2; late++) {
        sk_buffer_print(events, "%s{'at': %d, 'every': %d, 'set': {'species.a.energy.%s': %d}}",
                        events->size > 0 ? "," : "", at + late, every, key, late ? usual : unusual);
    }
}

static const char *refusal_of_pulses(int ticks, const int at[2], const int every[2])
{
    sk_buffer events = {0};
    add_pulse(&events, "initial", 100, 700, at[0], every[0]);
    add_pulse(&events, "capacity", 1000, 600, at[1], every[1]);
    const char *message = fixture_refusal(CONFIG, ticks, events.data);
    sk_buffer_free(&events);
    return message;
}

TEST(a_clash_is_found_however_many_repeats_come_first)
{
    ASSERT_CONTAINS(refusal_of_pulses(2000000, (int[]){1000, 1}, (int[]){1000, 1001}),
                    "at tick 1000000 ");
}

TEST(the_first_clash_is_the_one_that_going_tick_by_tick_finds)
{
    enum { TICKS = 300000 };
    sk_random random = sk_random_keyed(1, 0, 0, "clashes");
    int clashes = 0;
    for (int trial = 0; trial < 200; trial++) {
        int at[2], every[2];
        for (int i = 0; i < 2; i++) {
            at[i] = (int)sk_random_below(&random, 20000);
            every[i] = 2 + (int)sk_random_below(&random, trial % 2 == i ? 6 : 500);
        }
        int tick = at[0];
        while (tick <= TICKS && (tick < at[1] || (tick - at[1]) % every[1] != 0)) {
            tick += every[0];
        }
        char expected[40];
        snprintf(expected, sizeof expected, "at tick %d ", tick);
        const char *message = refusal_of_pulses(TICKS, at, every);
        CU_ASSERT(tick <= TICKS ? strstr(message, expected) != NULL : *message == '\0');
        clashes += tick <= TICKS;
    }
    CU_ASSERT(clashes > 50 && clashes < 190);
}

TEST(a_ramp_that_meets_a_repeat_late_in_the_longest_run_is_found)
{
    sk_buffer events = {0};
    add_pulse(&events, "capacity", 1000, 600, 0, 10);
    sk_buffer_print(&events, ",{'at': 0, 'until': 1999999995, 'every': 1,"
                             " 'ramp': {'species.a.energy.initial': 601}},"
                             "{'at': 1999999996, 'set': {'species.a.energy.initial': 100}}");
    ASSERT_CONTAINS(fixture_refusal(CONFIG, 2000000000, events.data), "601 is above");
    sk_buffer_free(&events);
}
