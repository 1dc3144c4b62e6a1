/* Finding the nearest object of each type. Where no window fits, or plants differ in how they suit
 * it, the search spirals outward, and stops once it has found every type that there can be. */
#include <stdlib.h>

#include "kinds/biochem/biochem.h"
#include "world/energy.h"
#include "world/mating.h"
#include "world/senses.h"
#include "world/window.h"

#define CREATURES (UINT64_MAX << SK_BIO_MATE)

/* No more cells than this are at one distance. */
enum { MOST_ALIKE = 32 };

static int by_distance(const void *a, const void *b)
{
    return ((const sk_bio_glance *)a)->square - ((const sk_bio_glance *)b)->square;
}

/* The order of equally near cells does not matter. */
static void lay_spiral(sk_bio_glance *spiral)
{
    sk_bio_glance *next = spiral;
    for (int32_t y = -SK_FARTHEST_SIGHT; y <= SK_FARTHEST_SIGHT; y++) {
        for (int32_t x = -SK_FARTHEST_SIGHT; x <= SK_FARTHEST_SIGHT; x++) {
            *next++ = (sk_bio_glance){(int8_t)x, (int8_t)y, (uint16_t)(x * x + y * y)};
        }
    }
    *next = (sk_bio_glance){.square = UINT16_MAX};
    qsort(spiral, SK_BIO_GLANCES, sizeof *spiral, by_distance);
}

void sk_bio_configure_sight(const sk_species *species, const sk_model *model)
{
    sk_biochem *settings = species->settings;
    uint32_t predators = sk_predators_of(model, species->index);
    settings->sightable = ((UINT64_C(1) << model->plant_count) - 1) << SK_BIO_FIRST_PLANT |
                          (uint64_t)(species->reproduction == SK_SEXUAL) << SK_BIO_MATE;
    for (uint32_t s = 0; s < model->species_count; s++) {
        settings->objects[s] = s == species->index           ? SK_BIO_KIN
                               : sk_eats_species(species, s) ? SK_BIO_PREY
                               : predators >> s & 1          ? SK_BIO_PREDATOR
                                                             : SK_BIO_STRANGER;
        settings->sightable |= UINT64_C(1) << settings->objects[s];
    }
    settings->sightable_count = __builtin_popcountll(settings->sightable);
    lay_spiral(settings->spiral);
}

unsigned sk_bio_creature_object(const sk_bio_self *self, uint32_t cell)
{
    const sk_species *species = self->population->species;
    sk_ref ref = self->grid->occupant[cell];
    if (sk_ref_species(ref) != species->index) {
        return self->settings->objects[sk_ref_species(ref)];
    }
    return SK_BIO_KIN - ((species->reproduction == SK_SEXUAL) &
                         sk_can_pair(self->population, self->slot, sk_ref_slot(ref)));
}

static void notice(sk_bio_view *seen, unsigned object, uint64_t rank)
{
    seen->ranks[object] = rank < seen->ranks[object] ? rank : seen->ranks[object];
    seen->types |= UINT64_C(1) << object;
}

static uint64_t rank_of(uint32_t cell, uint32_t square, uint32_t spin)
{
    return (uint64_t)(square << 16 | (cell ^ spin) * 0x9e3779b1U >> 16) << 32 | cell;
}

static void see_plants(const sk_window *window, uint64_t objects, uint32_t spin, sk_bio_view *seen)
{
    for (; objects; objects &= objects - 1) {
        unsigned object = (unsigned)__builtin_ctzll(objects);
        sk_ring ring = sk_window_plants(window, 1U << (object - SK_BIO_FIRST_PLANT));
        for (; ring.square != SK_NO_RING && ring.cells; ring.cells &= ring.cells - 1) {
            sk_point at = sk_ring_first(window, ring);
            notice(seen, object,
                   rank_of((uint32_t)(at.y * window->grid->stride + at.x), ring.square, spin));
        }
    }
}

/* A ring at a time, from the nearest. */
static void see_creatures(const sk_bio_self *self, const sk_window *window, uint64_t objects,
                          uint32_t spin, sk_bio_view *seen)
{
    for (uint32_t beyond = 0; objects & ~seen->types;) {
        sk_ring ring = sk_window_creatures(window, beyond);
        if (ring.square == SK_NO_RING) {
            return;
        }
        for (beyond = ring.square; ring.cells; ring.cells &= ring.cells - 1) {
            sk_point at = sk_ring_first(window, ring);
            uint32_t cell = (uint32_t)(at.y * window->grid->stride + at.x);
            notice(seen, sk_bio_creature_object(self, cell), rank_of(cell, ring.square, spin));
        }
    }
}

/* What to add to a cell for each offset along one axis. Out of sight, the sum is past any cell. */
typedef struct {
    int32_t steps[2 * SK_FARTHEST_SIGHT + 1];
} axis;

enum { UNSEEN = 1 << 29 };

/* Offsets go out to `extent`, since the spiral passes the sides before it reaches the corners. */
SK_ALWAYS_INLINE const int32_t *lay_axis(axis *line, int32_t centre, int32_t size, int32_t stride,
                                         int32_t sight, bool wraps)
{
    int32_t *steps = line->steps + SK_FARTHEST_SIGHT;
    int32_t extent = (int32_t)sk_min(sight + sight / 2, SK_FARTHEST_SIGHT);
    int32_t first = (int32_t)-sk_min(sight, wraps ? size / 2 : centre);
    int32_t last = (int32_t)sk_min(sight, wraps ? size / 2 : size - 1 - centre);
    int32_t offset = -extent;
    for (; offset < first; offset++) {
        steps[offset] = UNSEEN;
    }
    for (; offset <= last; offset++) {
        int32_t at = centre + offset;
        steps[offset] = (at < 0 ? at + size : at >= size ? at - size : at) * stride;
    }
    for (; offset <= extent; offset++) {
        steps[offset] = UNSEEN;
    }
    return steps;
}

static void spiral_out(const sk_bio_self *self, sk_point here, int32_t sight, uint32_t spin,
                       sk_bio_view *seen)
{
    const sk_grid *grid = self->grid;
    uint32_t cell_count = grid->cell_count;
    axis across, down;
    const int32_t *columns = lay_axis(&across, here.x, grid->width, 1, sight, grid->wraps);
    const int32_t *rows = lay_axis(&down, here.y, grid->height, grid->stride, sight, grid->wraps);
    const uint8_t *contents = grid->content;
    uint64_t wanted = self->settings->sightable;
    const sk_bio_glance *at = self->settings->spiral;
    for (; wanted && at->square <= 2 * sight * sight; wanted &= ~seen->types) {
        uint64_t plants = wanted >> (SK_BIO_FIRST_PLANT - 1);
        uint8_t creatures = wanted & CREATURES && at->square > 0 ? SK_CREATURE : 0;
        uint32_t hits[MOST_ALIKE], count = 0, square = at->square;
        do {
            uint32_t cell = hits[count] = (uint32_t)(rows[at->y] + columns[at->x]);
            uint8_t content = cell < cell_count ? contents[cell] : 0;
            count += ((plants >> (content & SK_PLANT) & 1) | (content & creatures)) != 0;
        } while ((++at)->square == square);
        for (uint32_t i = 0; i < count; i++) {
            uint32_t cell = hits[i];
            uint64_t rank = rank_of(cell, square, spin);
            if (sk_plant_suits(self->population, self->slot, cell)) {
                notice(seen, SK_BIO_FIRST_PLANT - 1 + (contents[cell] & SK_PLANT), rank);
            }
            if (contents[cell] & creatures) {
                notice(seen, sk_bio_creature_object(self, cell), rank);
            }
        }
    }
}

void sk_bio_scan(const sk_bio_self *self, sk_bio_view *seen)
{
    uint32_t spin = (uint32_t)sk_random_bits(self->random);
    sk_point here = sk_cell_point(self->grid, self->body->cell);
    int32_t sight = sk_bio_sight(self);
#pragma GCC unroll 8
    for (unsigned first = 0; first < SK_BIO_OBJECTS; first += 8) {
        memset(seen->ranks + first, 0xff, 8 * sizeof *seen->ranks); /* not one slow string move */
    }
    seen->types = 0;
    notice(seen, SK_BIO_FIRST_PLANT - 1 + self->body->carried, self->body->cell);
    self->population->counters[SK_BIO_SENSOR_READS] += self->settings->sightable_count;
    if (sk_window_fits(self->grid, sight) &&
        !sk_feeding_matters(&self->population->species->feeding)) {
        sk_window window;
        sk_window_open(&window, self->grid, here, sight);
        see_creatures(self, &window, self->settings->sightable & CREATURES, spin, seen);
        see_plants(&window, self->settings->sightable & ~CREATURES, spin, seen);
    } else {
        spiral_out(self, here, sight, spin, seen);
    }
    seen->types &= ~(UINT64_C(1) << (SK_BIO_FIRST_PLANT - 1));
}
