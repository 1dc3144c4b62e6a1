#include "world/senses.h"

#include "base/maths.h"
#include "base/peek.h"

typedef struct {
    const sk_grid *grid;
    const sk_search *search;
    uint32_t types; /* if not 0, only plants of these types are considered */
    uint32_t best_cell;
    uint32_t best_rank; /* the squared distance, above 16 bits that break ties */
} scan;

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

SK_ALWAYS_INLINE void consider(scan *state, uint32_t cell, int32_t dx, int32_t dy)
{
    const sk_search *search = state->search;
    uint32_t rank = (uint32_t)(dx * dx + dy * dy) << 16 | sk_tie_breaker(cell, search->spin);
    if (rank < state->best_rank && (!search->accept || search->accept(search->context, cell))) {
        state->best_rank = rank;
        state->best_cell = cell;
    }
}

/* Looks at `count` cells from `first`, eight at a time. The first is at the offset (dx, dy). */
SK_ALWAYS_INLINE void scan_span(scan *state, uint32_t first, int32_t count, int32_t dx, int32_t dy)
{
    const sk_search *search = state->search;
    for (int32_t done = 0; done < count; done += 8) {
        uint64_t hits = 0;
        sk_peek(&hits, state->grid->content + first + done, sizeof hits, (size_t)(count - done));
        hits =
            state->types ? plants_among(hits, state->types) : hits & sk_every_byte(search->content);
        hits &= UINT64_MAX >> 8 * sk_max(0, done + 8 - count);
        while (hits) {
            int32_t byte = __builtin_ctzll(hits) / 8;
            hits &= ~(UINT64_C(0xff) << 8 * byte);
            consider(state, first + (uint32_t)(done + byte), dx + done + byte, dy);
        }
    }
}

/* The columns that a search covers on one side of the seam. The first is at the offset dx. */
typedef struct {
    int32_t x, count, dx;
} span;

/* The rectangle around a disc. The second span is empty unless the disc wraps. */
typedef struct {
    span spans[2];
    int32_t y, down;
} window;

SK_ALWAYS_INLINE window open_window(scan *state)
{
    const sk_grid *grid = state->grid;
    int32_t radius = (int32_t)sk_min(state->search->radius, 180); /* so that a rank fits */
    state->best_cell = SK_NO_CELL;
    state->best_rank = (uint32_t)(radius * radius + radius + 1) << 16;
    sk_point centre = sk_cell_point(grid, state->search->cell);
    int32_t across = grid->wraps ? (int32_t)sk_min(radius, grid->width / 2) : radius;
    int32_t left = (int32_t)sk_max(0, centre.x - across);
    int32_t count = (int32_t)sk_min(grid->width - 1, centre.x + across) - left + 1;
    int32_t over = grid->wraps ? 2 * across + 1 - count : 0;
    bool westward = centre.x < across;
    return (window){
        {{left, count, left - centre.x},
         {westward ? grid->width - over : 0, over, westward ? -across : grid->width - centre.x}},
        centre.y,
        grid->wraps ? (int32_t)sk_min(radius, grid->height / 2) : radius};
}

/* Rows go outward from the centre, until none can hold anything nearer. */
static inline bool is_worth_scanning(const scan *state, const window *view, int32_t dy)
{
    return dy <= view->down && (uint32_t)(dy * dy) <= state->best_rank >> 16;
}

/* The first cell of a row, which wraps; or SK_NO_CELL past an edge that ends in sea. */
static inline uint32_t row_at(const sk_grid *grid, int32_t y)
{
    int32_t wrapped = y < 0 ? y + grid->height : y >= grid->height ? y - grid->height : y;
    return grid->wraps || wrapped == y ? (uint32_t)(wrapped * grid->stride) : SK_NO_CELL;
}

SK_ALWAYS_INLINE void scan_row(scan *state, const window *view, int32_t dy)
{
    uint32_t row = row_at(state->grid, view->y + dy);
    if (row != SK_NO_CELL) {
        const span *spans = view->spans;
        scan_span(state, row + (uint32_t)spans[0].x, spans[0].count, spans[0].dx, dy);
        scan_span(state, row + (uint32_t)spans[1].x, spans[1].count, spans[1].dx, dy);
    }
}

SK_ALWAYS_INLINE uint32_t search_disc(const sk_grid *grid, const sk_search *search, uint32_t types)
{
    scan state = {grid, search, types};
    window view = open_window(&state);
    for (int32_t dy = 0; is_worth_scanning(&state, &view, dy); dy++) {
        scan_row(&state, &view, dy);
        if (dy > 0) {
            scan_row(&state, &view, -dy);
        }
    }
    return state.best_cell;
}

uint32_t sk_nearest(const sk_grid *grid, const sk_search *search)
{
    return search_disc(grid, search, 0);
}

void sk_bitmap_plants(uint8_t *bitmap, const sk_grid *grid, uint32_t types, uint32_t part,
                      uint32_t parts)
{
    const uint8_t *content = grid->content;
    size_t bytes = (grid->cell_count + 7) / 8;
    for (size_t i = bytes * part / parts, end = bytes * (part + 1) / parts; i < end; i++) {
        uint64_t contents = 0;
        memcpy(&contents, content + 8 * i, sizeof contents);
        bitmap[i] = sk_top_bits(plants_among(contents, types));
    }
    if (part == 0) {
        memset(bitmap + bytes, 0, sk_bitmap_size(grid) - bytes);
    }
}

static inline uint64_t bitmap_bits(const uint8_t *bitmap, uint32_t row, span columns)
{
    uint32_t first = row + (uint32_t)columns.x;
    uint64_t bits = 0;
    memcpy(&bits, bitmap + first / 8, sizeof bits);
    return bits >> first % 8 & ((UINT64_C(1) << columns.count) - 1);
}

/* The row's first cell is `row`. Both spans go into one word, so that one branch serves. */
SK_ALWAYS_INLINE void bitmap_row(scan *state, const window *view, const uint8_t *bitmap,
                                 uint32_t row, int32_t dy, bool wraps)
{
    const span *spans = view->spans;
    uint64_t hits = bitmap_bits(bitmap, row, spans[0]);
    hits |= wraps ? bitmap_bits(bitmap, row, spans[1]) << spans[0].count : 0;
    for (; hits; hits &= hits - 1) {
        int32_t at = __builtin_ctzll(hits);
        bool over = wraps && at >= spans[0].count;
        at -= over * spans[0].count;
        consider(state, row + (uint32_t)(spans[over].x + at), spans[over].dx + at, dy);
    }
}

/* Past an edge that ends in sea, the rows stay on the seam, where there is nothing. */
SK_ALWAYS_INLINE uint32_t bitmap_disc(scan *state, const window *view, const uint8_t *bitmap,
                                      bool wraps)
{
    const sk_grid *grid = state->grid;
    uint32_t stride = (uint32_t)grid->stride, last = grid->cell_count - stride;
    uint32_t after_last = grid->wraps ? 0 : last, stop = grid->wraps ? SK_NO_CELL : last;
    uint32_t south = (uint32_t)view->y * stride, north = south;
    bitmap_row(state, view, bitmap, south, 0, wraps);
    for (int32_t dy = 1; is_worth_scanning(state, view, dy); dy++) {
        south = south == last ? after_last : south + stride;
        north = north == stop ? last : (uint32_t)sk_min(north - stride, last);
        bitmap_row(state, view, bitmap, south, dy, wraps);
        bitmap_row(state, view, bitmap, north, -dy, wraps);
    }
    return state->best_cell;
}

uint32_t sk_nearest_in(const sk_grid *grid, const sk_search *search, const uint8_t *bitmap)
{
    scan state = {grid, search};
    window view = open_window(&state);
    return view.spans[1].count > 0 ? bitmap_disc(&state, &view, bitmap, true)
                                   : bitmap_disc(&state, &view, bitmap, false);
}

typedef struct {
    const sk_grid *grid;
    uint32_t wanted;
    uint32_t centre;
} filter;

static bool is_wanted_creature(const void *context, uint32_t cell)
{
    const filter *sought = context;
    return cell != sought->centre &&
           (sought->wanted >> sk_ref_species(sought->grid->occupant[cell]) & 1);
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
    filter sought = {grid, species, cell};
    sk_search search = {cell, radius, SK_CREATURE, spin, is_wanted_creature, &sought};
    return species ? search_disc(grid, &search, 0) : SK_NO_CELL;
}

bool sk_is_alone(const sk_population *population)
{
    const sk_island *island = population->island;
    for (uint32_t s = 0; s < island->model->species_count; s++) {
        const sk_population *other = &island->populations[s];
        if (other != population && other->living.count > 0 &&
            sk_species_can(other->species, SK_CAN_STAND)) {
            return false;
        }
    }
    return true;
}

uint32_t sk_predators_of(const sk_model *model, uint32_t species)
{
    const sk_species *own = &model->species[species];
    uint32_t predators = 0;
    for (uint32_t s = 0; s < model->species_count; s++) {
        const sk_species *other = &model->species[s];
        bool is_food = own->prey_diet >> s & 1; /* from which it would flee until it starved */
        bool attacks = own->wary && other->kind->attacks_all && s != species && !is_food;
        predators |= ((other->prey_diet >> species & 1) | attacks) << s;
    }
    return predators;
}
