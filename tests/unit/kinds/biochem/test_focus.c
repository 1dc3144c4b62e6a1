/* Which plant a meal counts for or against. */
#include "lab.h"

#define FOCUS(flag) ",'biochem':{'founder_version':2,'focus':" flag "}"

/* Against pushing, from the concept of attending to this object alone. */
static unsigned aversion(const sk_bio_mind *mind, unsigned object)
{
    const sk_bio_row *row = &mind->rows[mind->on.copied_to[SK_BIO_ATTENTION] + object];
    return row->bank[SK_BIO_INHIBITORY][SK_BIO_PUSH] ? 0
                                                     : row->weight[SK_BIO_INHIBITORY][SK_BIO_PUSH];
}

static void feed(fixture *world, unsigned object, int64_t meals)
{
    sk_bio_self self = lab_self(world, 0);
    const int64_t *eaten = &world->population->tallies.meals[object - SK_BIO_FIRST_PLANT];
    for (int tick = 0; tick < 400 && *eaten < meals; tick++) {
        self.body->energy = 300;
        if (sk_cell_plant(self.grid, self.body->cell) < 0) {
            sk_plant_add(world->island, self.body->cell, (int)object - SK_BIO_FIRST_PLANT);
        }
        fixture_tick(world, 1);
    }
    CU_ASSERT_EQUAL(*eaten, meals);
}

TEST(poison_after_good_meals_counts_against_them_unless_it_has_focus)
{
    for (int focus = 0; focus <= 1; focus++) {
        fixture *world = lab_open(NULL, focus ? FOCUS("true") : FOCUS("false"));
        feed(world, BERRY, 6);
        feed(world, NIGHTSHADE, 1);
        fixture_tick(world, 4);
        const sk_bio_mind *mind = lab_self(world, 0).mind;
        CU_ASSERT(aversion(mind, NIGHTSHADE) > 20);
        CU_ASSERT(focus ? aversion(mind, BERRY) == 0
                        : aversion(mind, BERRY) > aversion(mind, NIGHTSHADE));
        fixture_close(world);
    }
}

TEST(a_look_waits_until_the_last_meal_has_been_felt)
{
    fixture *world = lab_open(NULL, FOCUS("true"));
    sk_bio_self self = lab_self(world, 0);
    lab_plant(world, 13, 10, NIGHTSHADE);
    self.mind->until_attention = self.mind->until_brain = 1;
    self.body->meal = 60;
    fixture_tick(world, 4);
    CU_ASSERT_EQUAL(self.mind->visible, 0);
    fixture_tick(world, 1);
    CU_ASSERT_EQUAL(self.mind->attended, NIGHTSHADE);
    fixture_close(world);
}
