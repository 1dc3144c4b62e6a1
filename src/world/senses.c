#include "world/senses.h"

#include "base/maths.h"

typedef struct {
    const sk_grid *grid;
    const sk_search *search;
    uint32_t types; /* if not 0, only plants of these types are considered */
    uint32_t best_cell;
    uint32_t best_rank; /* the squared distance, above 16 bits that break ties */
} scan;

static uint32_t tie_breaker(uint32_t cell, uint32_t spin)
{
    uint32_t mixed = (cell ^ spin) * 0x9e3779b1U;
    return (mixed ^ mixed >> 15) * 0x85ebca6bU >> 16;
}

/* Of eight cells' contents, the top bit of each byte that holds a plant of these types. */
SK_ALWAYS_INLINE uint64_t plants_among(uint64_t contents, uint32_t types)
{
    uint64_t others = UINT64_MAX;
    for (; types; types &= types - 1) {
        uint64_t wanted = sk_every_byte((uint8_t)(__builtin_ctz(types) + 1));
        others &= ((contents & sk_every_byte(SK_PLANT)) ^ wanted) + sk_every_byte(0x7f);
    }
    return ~others & sk_every_byte(0x80);
}

/* Looks at `count` cells from `first`, eight at a time. The first is at the offset (dx, dy). */
SK_ALWAYS_INLINE void scan_span(scan *state, uint32_t first, int32_t count, int32_t dx, int32_t dy)
{
    const sk_search *search = state->search;
    for (int32_t done = 0; done < count; done += 8) {
        uint64_t hits = 0;
        memcpy(&hits, state->grid->content + first + done, sizeof hits);
        hits =
            state->types ? plants_among(hits, state->types) : hits & sk_every_byte(search->content);
        hits &= UINT64_MAX >> 8 * sk_max(0, done + 8 - count);
        while (hits) {
            int32_t byte = __builtin_ctzll(hits) / 8;
            hits &= ~(UINT64_C(0xff) << 8 * byte);
            int32_t x = dx + done + byte;
            uint32_t cell = first + (uint32_t)(done + byte);
            uint32_t rank = (uint32_t)(x * x + dy * dy) << 16 | tie_breaker(cell, search->spin);
            if (rank < state->best_rank &&
                (!search->accept || search->accept(search->context, cell))) {
                state->best_rank = rank;
                state->best_cell = cell;
            }
        }
    }
}

SK_ALWAYS_INLINE void scan_row(scan *state, sk_point centre, int32_t reach, int32_t dy)
{
    const sk_grid *grid = state->grid;
    int32_t y = centre.y + dy;
    if (y < 0 || y >= grid->height) {
        if (!grid->wraps) {
            return;
        }
        y += y < 0 ? grid->height : -grid->height;
    }
    uint32_t row = (uint32_t)(y * grid->stride);
    int32_t left = (int32_t)sk_max(0, centre.x - reach);
    int32_t right = (int32_t)sk_min(grid->width - 1, centre.x + reach);
    scan_span(state, row + (uint32_t)left, right - left + 1, left - centre.x, dy);
    if (grid->wraps && centre.x < reach) {
        int32_t over = reach - centre.x;
        scan_span(state, row + (uint32_t)(grid->width - over), over, -reach, dy);
    }
    if (grid->wraps && centre.x + reach > right) {
        scan_span(state, row, centre.x + reach - right, grid->width - centre.x, dy);
    }
}

/* Rows go outward from the centre, until none can hold anything nearer. */
SK_ALWAYS_INLINE uint32_t search_disc(const sk_grid *grid, const sk_search *search, uint32_t types)
{
    int32_t radius = (int32_t)sk_min(search->radius, 180); /* so that a rank fits */
    scan state = {grid, search, types, SK_NO_CELL, (uint32_t)(radius * radius + radius + 1) << 16};
    sk_point centre = sk_cell_point(grid, search->cell);
    int32_t across = grid->wraps ? (int32_t)sk_min(radius, grid->width / 2) : radius;
    int32_t down = grid->wraps ? (int32_t)sk_min(radius, grid->height / 2) : radius;
    for (int32_t dy = 0; dy <= down && (uint32_t)(dy * dy) <= state.best_rank >> 16; dy++) {
        scan_row(&state, centre, across, dy);
        if (dy > 0) {
            scan_row(&state, centre, across, -dy);
        }
    }
    return state.best_cell;
}

uint32_t sk_nearest(const sk_grid *grid, const sk_search *search)
{
    return search_disc(grid, search, 0);
}

typedef struct {
    const sk_grid *grid;
    uint32_t wanted;
    uint32_t centre;
} filter;

static bool is_wanted_creature(const void *context, uint32_t cell)
{
    const filter *wish = context;
    return cell != wish->centre && (wish->wanted >> sk_ref_species(wish->grid->occupant[cell]) & 1);
}

uint32_t sk_nearest_plant(const sk_grid *grid, uint32_t cell, int32_t radius, uint32_t types,
                          uint32_t spin)
{
    sk_search search = {cell, radius, SK_PLANT, spin};
    return types ? search_disc(grid, &search, types) : SK_NO_CELL;
}

uint32_t sk_nearest_creature(const sk_grid *grid, uint32_t cell, int32_t radius, uint32_t species,
                             uint32_t spin)
{
    filter wish = {grid, species, cell};
    sk_search search = {cell, radius, SK_CREATURE, spin, is_wanted_creature, &wish};
    return species ? search_disc(grid, &search, 0) : SK_NO_CELL;
}

uint32_t sk_predators_of(const sk_model *model, uint32_t species)
{
    uint32_t predators = 0;
    for (uint32_t s = 0; s < model->species_count; s++) {
        predators |= (model->species[s].prey_diet >> species & 1) << s;
    }
    return predators;
}
