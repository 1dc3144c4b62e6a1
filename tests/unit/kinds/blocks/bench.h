/* A bare 9 x 9 island with one species of blocks, whose brains a test wires by hand. Nothing costs
 * energy but actions, nothing varies among founders, and sight is 4. */
#ifndef SK_TESTS_BLOCKS_BENCH_H
#define SK_TESTS_BLOCKS_BENCH_H

#include "fixture.h"
#include "kinds/blocks/circuit.h"

enum { BERRY, NIGHTSHADE };
enum { FROM_WEST = SK_BLOCK_SELF - 1 };

/* `more` is added to the species' settings, so it is empty or starts with a comma. */
fixture *bench_open(int32_t width, int32_t height, const char *more);
sk_blocks *bench_settings(const fixture *world);
sk_blocks_mind bench_mind(const fixture *world, uint32_t slot);
/* A copy, which lasts until the next call. */
sk_blocks_levels *bench_levels(const fixture *world, uint32_t slot);
/* Rebuilds a circuit after a change to its genome, and gives it these levels. */
void bench_rewire(fixture *world, uint32_t slot, const sk_blocks_levels *levels);
sk_body *bench_body(const fixture *world, uint32_t slot);
uint32_t bench_cell(const fixture *world, int32_t x, int32_t y);
/* Adds a creature with an empty brain that faces east, and returns its slot. */
uint32_t bench_add(fixture *world, int32_t x, int32_t y);
/* Sets a block's type, and its innate and live weights from the block to its west. */
void bench_wire(fixture *world, uint32_t slot, uint32_t block, sk_block_type type, float weight);
/* Another island: a crowd whose square grids have any type of block, in circuits on both sides of
 * the largest that can be wide. */
fixture *bench_crowd(sk_simd simd, int side, const char *more);

#endif
