#include <stdlib.h>

#include "lab.h"

/* Whether the view has, of each type, one as near as any in the square of sight, and no other. */
static bool sees_the_nearest(const sk_bio_self *self)
{
    int32_t least[SK_BIO_OBJECTS], sight = sk_bio_sight(self);
    uint64_t types = 0;
    for (uint32_t i = 0; i < self->grid->land_count; i++) {
        uint32_t cell = self->grid->land[i];
        sk_point offset = sk_cell_offset(self->grid, self->body->cell, cell);
        int32_t square = offset.x * offset.x + offset.y * offset.y;
        int plant = sk_cell_plant(self->grid, cell);
        bool occupied = square > 0 && !sk_cell_is_free(self->grid, cell);
        unsigned objects[] = {plant < 0 ? SK_BIO_NONE : SK_BIO_FIRST_PLANT + plant,
                              occupied ? sk_bio_creature_object(self, cell) : SK_BIO_NONE};
        for (unsigned k = 0; k < 2 && abs(offset.x) <= sight && abs(offset.y) <= sight; k++) {
            unsigned object = objects[k];
            if (object != SK_BIO_NONE && (!(types >> object & 1) || square < least[object])) {
                least[object] = square;
                types |= UINT64_C(1) << object;
            }
        }
    }
    sk_bio_view seen;
    sk_bio_scan(self, &seen);
    bool right = seen.types == types;
    for (; right && types; types &= types - 1) {
        unsigned object = (unsigned)__builtin_ctzll(types);
        sk_point at = sk_cell_offset(self->grid, self->body->cell, (uint32_t)seen.ranks[object]);
        right = at.x * at.x + at.y * at.y == least[object];
    }
    return right;
}

TEST(a_look_finds_the_nearest_of_each_type_at_any_sight_and_edge)
{
    const char *const edges[] = {"wrap", "sea"};
    for (int trial = 0; trial < 8; trial++) {
        fixture *world = fixture_open(
            "{'seed':%d,'islands':{'count':1},'world':{'width':%d,'height':9,'edges':'%s','plants':"
            "{'a':{'rate':0.01},'b':{'rate':0.0005}}},'species':{'x':{'kind':'biochem','founders':"
            "{'count':6}},'y':{'kind':'biochem','founders':{'count':1}}}}",
            trial, 4 + 11 * trial, edges[trial % 2]);
        fixture_tick(world, 10);
        CU_ASSERT_EQUAL_FATAL(world->population->living.count, 6);
        for (uint32_t slot = 0; slot < 6; slot++) {
            sk_bio_self self = lab_self(world, slot);
            for (int sight = 0; sight <= SK_FARTHEST_SIGHT; sight++) {
                sk_traits_at(world->population, slot)[SK_SIGHT] = (float)sight;
                CU_ASSERT(sees_the_nearest(&self));
            }
        }
        fixture_close(world);
    }
}

/* In 16 ticks there are four updates, and two looks for two plants, mates and kin. */
TEST(sensor_reads_count_drives_and_types_sought_and_a_sleeper_does_not_look)
{
    fixture *world = lab_open("{'gene':'lobe','lobe':'drive','width':16}", "");
    const int64_t *counters = world->population->counters;
    fixture_tick(world, 16);
    CU_ASSERT_EQUAL(counters[SK_BIO_BRAIN_UPDATES], 4);
    CU_ASSERT_EQUAL(counters[SK_BIO_SENSOR_READS], 4 * 16 + 2 * 4);
    sk_population_restart_counts(world->population);
    lab_self(world, 0).mind->asleep = true;
    fixture_tick(world, 16);
    CU_ASSERT_EQUAL(counters[SK_BIO_SENSOR_READS], 4 * 16);
    fixture_close(world);
}
