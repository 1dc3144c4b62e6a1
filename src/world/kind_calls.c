/* The calls of skerry/kind.h that the world has no use for itself. */
#include <stdarg.h>

#include "base/c_locale.h"
#include "skerry/kind.h"

_Noreturn void sk_hook_fail(const char *format, ...)
{
    sk_error cause;
    va_list arguments;
    va_start(arguments, format);
    sk_vsnprintf(cause.message, sizeof cause.message, format, arguments);
    va_end(arguments);
    sk_fatal("%s", cause.message);
}

void *sk_model_alloc(const sk_model *model, size_t count, size_t size)
{
    return sk_arena_alloc(model->arena, count, size);
}

void sk_species_require(sk_species *species, sk_needs needs)
{
    species->mind_size = needs.mind_size;
    species->scratch_size = needs.scratch_size;
    species->breeds_unprompted = needs.breeds_unprompted;
    species->conceives |= needs.conceives;
    species->unplaced_count = needs.unplaced_count;
    if (needs.founder_density > 0) {
        species->founder_density = needs.founder_density;
    }
}

static int32_t wrap(int32_t place, int32_t size)
{
    place %= size;
    return place < 0 ? place + size : place;
}

/* On a torus, which may be narrower than the square. */
static void copy_wrapped(const sk_grid *grid, sk_point corner, int32_t side, uint8_t *contents)
{
    int32_t west = wrap(corner.x, grid->width), y = wrap(corner.y, grid->height);
    for (int32_t row = 0; row < side; row++, y = y + 1 < grid->height ? y + 1 : 0) {
        for (int32_t left = side, x = west; left > 0; x = 0) {
            int32_t run = (int32_t)sk_min(left, grid->width - x);
            memcpy(contents, grid->content + (size_t)y * grid->stride + x, (size_t)run);
            contents += run;
            left -= run;
        }
    }
}

static void copy_in_sea(const sk_grid *grid, sk_point corner, int32_t side, uint8_t *contents)
{
    int64_t west = sk_max(0, corner.x), east = sk_min(grid->width, corner.x + side);
    memset(contents, SK_WATER, (size_t)side * side);
    for (int64_t y = sk_max(0, corner.y); y < sk_min(grid->height, corner.y + side); y++) {
        memcpy(contents + (y - corner.y) * side + (west - corner.x),
               grid->content + y * grid->stride + west, (size_t)(east - west));
    }
}

void sk_cells_across_edge(const sk_grid *grid, sk_point centre, int32_t radius, uint8_t *contents)
{
    sk_point corner = {centre.x - radius, centre.y - radius};
    (grid->wraps ? copy_wrapped : copy_in_sea)(grid, corner, 2 * radius + 1, contents);
}
