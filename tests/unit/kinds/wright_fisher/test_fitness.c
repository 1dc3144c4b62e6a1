#include <math.h>
#include <stdlib.h>

#include "base/falloff.h"
#include "fixture.h"
#include "kinds/wright_fisher/fitness.h"

#define CONFIG                                                                                     \
    "{'islands': {'count': 2, 'habitats': ['dry', 'wet']}, 'migration': {'probability': 0},"       \
    " 'world': {'width': 1, 'height': 1}, 'habitats': {'dry': {}, 'wet': {}}, 'events': [%s],"     \
    " 'species': {'a': {'kind': 'wright_fisher', 'reproduction': 'clonal',"                        \
    " 'own_traits': {'beak': {'variation': 1, 'mutation': 0, 'min': -1e9, 'max': 1e9}},"           \
    " 'wright_fisher': {'size': %d, %s}}}}"

enum { MANY = 20000, FEW = 700 };

static float *beak_at(const fixture *world, uint32_t slot)
{
    return sk_traits_at(world->population, slot) +
           sk_find_trait(world->population->species, "beak");
}

static double mean_beak_after(int ticks, const char *events, const char *settings)
{
    fixture *world = fixture_open(CONFIG, events, MANY, settings);
    fixture_tick(world, ticks);
    CU_ASSERT_EQUAL(world->population->living.count, MANY);
    double sum = 0;
    for (uint32_t slot = 0; slot < MANY; slot++) {
        sum += *beak_at(world, slot);
    }
    fixture_close(world);
    return sum / MANY;
}

#define ASSERT_NEAR(value, expected) CU_ASSERT_DOUBLE_EQUAL(value, expected, 7 / sqrt(MANY))

TEST(the_falloff_is_close_to_exp)
{
    double worst = 0;
    for (int i = 0; i <= 1000 * SK_FARTHEST_FALLOFF; i++) {
        worst = fmax(worst, fabs(sk_falloff(i / 1000.0) / exp(-i / 1000.0) - 1));
    }
    CU_ASSERT(worst < 1e-12);
    CU_ASSERT_EQUAL(sk_falloff(0), 1);
}

/* Beaks start as a standard normal, so their mean goes 1 / (1 + width^2) of the way. */
TEST(a_generation_moves_the_mean_towards_its_habitats_optimum)
{
    ASSERT_NEAR(mean_beak_after(1, "", "'optimum': {'trait': 'beak', 'value': 1}"), 0.5);
    ASSERT_NEAR(mean_beak_after(1, "", "'optimum': {'trait': 'beak', 'value': 1, 'width': 2}"),
                0.2);
    ASSERT_NEAR(mean_beak_after(1, "",
                                "'optimum': {'trait': 'beak', 'value': 1,"
                                " 'offsets': {'wet': 5, 'dry': -2}}"),
                -0.5);
}

TEST(an_event_moves_the_optimum_and_the_offset_stays)
{
    ASSERT_NEAR(mean_beak_after(1, "{'at': 1, 'set': {'species.a.wright_fisher.optimum.value': 3}}",
                                "'optimum': {'trait': 'beak', 'offsets': {'dry': -2}}"),
                0.5);
}

TEST(under_a_distant_optimum_the_nearest_breeds)
{
    CU_ASSERT(mean_beak_after(1, "", "'optimum': {'trait': 'beak', 'value': 1e9, 'width': 1e-6}") >
              3);
}

TEST(the_nearest_is_one_that_can_breed)
{
    fixture *world =
        fixture_open(CONFIG, "", 100,
                     "'optimum': {'trait': 'beak', 'value': 1000, 'width': 0.01},"
                     " 'loci': {'x': {'selection': -1, 'dominance': 1, 'frequency': 0.8}}");
    fixture_tick(world, 1);
    CU_ASSERT_EQUAL(world->population->living.count, 100);
    fixture_close(world);
}

static double bell(double gap, double width)
{
    return exp(-gap * gap / (2 * width * width));
}

/* The worst share by which anyone's fitness differs from that of a sum over all pairs. */
static double worst_error(const fixture *world, double width)
{
    double fitness[FEW], worst = 0;
    double scale = sk_fitness_weigh(world->population, fitness);
    for (uint32_t i = 0; i < FEW; i++) {
        double crowding = 0;
        for (uint32_t j = 0; j < FEW; j++) {
            crowding += bell((double)*beak_at(world, i) - *beak_at(world, j), width) / FEW;
        }
        double error = fabs(fitness[i] * scale * crowding - 1);
        worst = error <= worst ? worst : error;
    }
    return worst;
}

static fixture *compete(double width)
{
    char *settings = sk_format("'competition': {'trait': 'beak', 'width': %.17g}", width);
    fixture *world = fixture_open(CONFIG, "", FEW, settings);
    free(settings);
    return world;
}

TEST(competition_is_that_of_all_pairs_at_any_width)
{
    static const double widths[] = {1e-6, 0.001, 0.02, 0.1, 0.4, 3, 1e9};
    for (size_t i = 0; i < SK_COUNT(widths); i++) {
        fixture *world = compete(widths[i]);
        CU_ASSERT(worst_error(world, widths[i]) < 1e-8);
        *beak_at(world, 0) = 1e9F;
        *beak_at(world, 1) = *beak_at(world, 2) = -1e9F;
        *beak_at(world, 3) = -1e-25F; /* at the very top of its box */
        CU_ASSERT(worst_error(world, widths[i]) < 1e-8);
        fixture_close(world);
    }
}

/* The series is worst at the edges of boxes, and matters most to one that is alone. */
TEST(competition_is_close_for_one_beside_a_crowd)
{
    fixture *world = compete(1);
    for (int step = 0; step <= 22; step++) {
        for (uint32_t slot = 0; slot < FEW; slot++) {
            *beak_at(world, slot) = slot == 0 ? (float)step / 2 - 1e-6F : -0.5F;
        }
        CU_ASSERT(worst_error(world, 1) < 1e-6);
    }
    fixture_close(world);
}

TEST(the_statistics_are_the_mean_and_variance_of_fitness)
{
    fixture *world = fixture_open(CONFIG, "", 2,
                                  "'optimum': {'trait': 'beak', 'value': 1, 'width': 2},"
                                  " 'competition': {'trait': 'beak', 'width': 0.5}");
    *beak_at(world, 0) = 2;
    *beak_at(world, 1) = 3;
    double crowding = (1 + bell(1, 0.5)) / 2, near = bell(1, 2), far = bell(2, 2);
    double values[2];
    const sk_species *species = world->population->species;
    species->kind->report(world->population, values);
    CU_ASSERT_STRING_EQUAL(species->statistics[0].name, "wright_fisher_mean_fitness");
    CU_ASSERT_DOUBLE_EQUAL(values[0], (near + far) / 2 / crowding, 1e-8);
    CU_ASSERT_DOUBLE_EQUAL(values[1], pow((near - far) / (near + far), 2), 1e-8);
    fixture_close(world);
}

#define REFUSED(events, settings, message)                                                         \
    ASSERT_CONTAINS(fixture_refusal(CONFIG, events, 10, settings), message)

TEST(bad_settings_are_refused)
{
    REFUSED("", "'optimum': {'trait': 'beek'}",
            "species.a.wright_fisher.optimum.trait: unknown trait \"beek\"");
    REFUSED("", "'optimum': {'value': 2}", "optimum.trait: needs the name of a trait");
    REFUSED("", "'optimum': {'offsets': {'dry': 1}}", "optimum.trait: needs the name of a trait");
    REFUSED("", "'optimum': {'trait': 'beak', 'width': 0}", "optimum.width: expected a number");
    REFUSED("", "'optimum': {'trait': 'beak', 'offsets': {'dri': 1}}", "\"dry\"");
    REFUSED("", "'optimum': {'trait': 'beak', 'offsets': [1]}", "habitats and numbers");
    REFUSED("", "'optimum': {'trait': 'beak', 'offsets': {'dry': 'far'}}", "offsets.dry: expected");
    REFUSED("", "'competition': {'trait': 'speed'}", "competition.trait: unknown trait");
    REFUSED("", "'competition': {'width': 0.4}", "competition.trait: needs the name of a trait");
    REFUSED("{'at': 1, 'set': {'species.a.wright_fisher.optimum.value': 3}}", "'loci': {}",
            "optimum.trait: needs the name of a trait");
}
