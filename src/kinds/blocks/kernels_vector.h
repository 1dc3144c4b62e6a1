/* The brain's vector kernels, written once. kernels.c includes this for each target, having
 * defined KERNEL, TARGET, LANES, CLAMP and WIDEN; and, where a vector holds whole rows of eight,
 * FROM_WEST, FROM_EAST, ROWS_ABOVE and ROWS_BELOW. Each lane is one block. */

typedef float KERNEL(floats) __attribute__((vector_size(4 * LANES), aligned(4), may_alias));
typedef int32_t KERNEL(bits) __attribute__((vector_size(4 * LANES)));
#define floats KERNEL(floats)
#define bits KERNEL(bits)
#define AT(pointer) (*(floats *)(pointer))

/* Room for the sources that lie off either end of the grid. */
#define MARGIN (SK_BLOCKS_LONGEST_SIDE + SK_BLOCKS_LANES)

/* All ones in the lanes that are not tiny. */
TARGET SK_ALWAYS_INLINE bits KERNEL(matters)(floats value)
{
    return (floats)((bits)value & INT32_MAX) >= SK_BLOCKS_TINY;
}

/* sk_blocks_limit, for a value that cannot be out of range. */
TARGET SK_ALWAYS_INLINE floats KERNEL(flush)(floats value)
{
    return (floats)((bits)value & KERNEL(matters)(value));
}

TARGET SK_ALWAYS_INLINE floats KERNEL(limit)(floats value)
{
    return (floats)((bits)CLAMP(value) & KERNEL(matters)(value));
}

TARGET SK_ALWAYS_INLINE floats KERNEL(weigh)(const float *weights, size_t plane_size, floats west,
                                             floats middle, floats east)
{
    return AT(weights) * west + AT(weights + plane_size) * middle +
           AT(weights + 2 * plane_size) * east;
}

/* Sets the input of the blocks from `block` on from their sums, and returns their new signals. */
TARGET SK_ALWAYS_INLINE floats KERNEL(fire)(const sk_blocks_mind *mind, size_t block, floats sum,
                                            floats signal, floats *input)
{
    bits roles = (bits)WIDEN(mind->roles + block);
    bits neuron = roles > SK_ROLE_LISTENS;
    *input = (floats)((bits)KERNEL(limit)(sum) & (roles > 0));
    return (floats)(((bits)*input & neuron) | ((bits)signal & ~neuron));
}

TARGET SK_ALWAYS_INLINE void KERNEL(remember)(const sk_blocks_mind *mind, size_t block,
                                              floats signal, floats input, float keep)
{
    AT(mind->signals + block) = signal;
    AT(mind->sent + block) = KERNEL(flush)(signal + keep * (AT(mind->sent + block) - signal));
    AT(mind->received + block) = KERNEL(flush)(input + keep * (AT(mind->received + block) - input));
}

/* Copies a value for each block between zeroed margins, and returns where the copy starts. */
TARGET SK_ALWAYS_INLINE float *KERNEL(surround)(float *room, const float *values, size_t count)
{
    for (size_t i = 0; i < MARGIN; i += LANES) {
        AT(room + i) = AT(room + MARGIN + count + i) = (floats){0};
    }
    for (size_t i = 0; i < count; i += LANES) {
        AT(room + MARGIN + i) = AT(values + i);
    }
    return room + MARGIN;
}

TARGET static void KERNEL(signal)(const sk_blocks *blocks, void *memory, float *inputs)
{
    sk_blocks_mind mind = sk_blocks_open(blocks, memory);
    size_t n = blocks->padded;
    ptrdiff_t width = blocks->width;
    _Alignas(SK_CACHE_LINE) float room[SK_BLOCKS_MOST + 2 * MARGIN];
    for (int32_t pass = 0; pass < blocks->passes; pass++) {
        const float *before = KERNEL(surround)(room, mind.signals, n);
        for (size_t block = 0; block < n; block += LANES) {
            const float *here = before + block;
            floats rows[3];
#pragma GCC unroll 3
            for (ptrdiff_t row = 0; row < 3; row++) {
                const float *middle = here + (row - 1) * width;
                rows[row] = KERNEL(weigh)(mind.live + 3 * (size_t)row * n + block, n,
                                          AT(middle - 1), AT(middle), AT(middle + 1));
            }
            floats sum = rows[0] + rows[1] + rows[2];
            floats input;
            AT(mind.signals + block) = KERNEL(fire)(&mind, block, sum, AT(here), &input);
            AT(inputs + block) = input;
        }
    }
    for (size_t block = 0; block < n; block += LANES) {
        KERNEL(remember)
        (&mind, block, AT(mind.signals + block), AT(inputs + block),
         (float)blocks->activity_memory);
    }
}

#ifdef FROM_WEST
/* The default grid stays in registers. What a rotation brings in from the wrong row meets a weight
 * of 0. */
TARGET static void KERNEL(signal_8x8)(const sk_blocks *blocks, void *memory, float *inputs)
{
    enum { COUNT = 64, VECTORS = COUNT / LANES };
    sk_blocks_mind mind = sk_blocks_open(blocks, memory);
    floats signals[VECTORS + 1] = {0};
    floats input[VECTORS] = {0};
#pragma GCC unroll 8
    for (size_t v = 0; v < VECTORS; v++) {
        signals[v] = AT(mind.signals + v * LANES);
    }
    for (int32_t pass = 0; pass < blocks->passes; pass++) {
        floats before = {0};
        /* Or the compiler would load every weight before the loop, only to spill it. */
        __asm__ volatile("" : "+r"(mind.live));
#pragma GCC unroll 8
        for (size_t v = 0; v < VECTORS; v++) {
            const float *weights = mind.live + v * LANES;
            floats rows[3] = {ROWS_ABOVE(before, signals[v]), signals[v],
                              ROWS_BELOW(signals[v], signals[v + 1])};
#pragma GCC unroll 3
            for (size_t row = 0; row < 3; row++) {
                rows[row] = KERNEL(weigh)(weights + 3 * row * COUNT, COUNT, FROM_WEST(rows[row]),
                                          rows[row], FROM_EAST(rows[row]));
            }
            floats sum = rows[0] + rows[1] + rows[2];
            before = signals[v];
            signals[v] = KERNEL(fire)(&mind, v * LANES, sum, signals[v], &input[v]);
        }
    }
    float keep = (float)blocks->activity_memory;
#pragma GCC unroll 8
    for (size_t v = 0; v < VECTORS; v++) {
        AT(inputs + v * LANES) = input[v];
        KERNEL(remember)(&mind, v * LANES, signals[v], input[v], keep);
    }
}
#endif

TARGET static void KERNEL(reinforce)(const sk_blocks *blocks, void *memory, float gain)
{
    sk_blocks_mind mind = sk_blocks_open(blocks, memory);
    size_t n = blocks->padded;
    ptrdiff_t width = blocks->width;
    _Alignas(SK_CACHE_LINE) float room[SK_BLOCKS_MOST + 2 * MARGIN];
    const float *sent = KERNEL(surround)(room, mind.sent, n);
    for (size_t block = 0; block < n; block += LANES) {
        floats push = gain * AT(mind.received + block);
        floats pushes[3] = {push * AT(blocks->has_west + block), push,
                            push * AT(blocks->has_east + block)};
#pragma GCC unroll 9
        for (ptrdiff_t plane = 0; plane < SK_BLOCK_SOURCES; plane++) {
            float *weights = mind.live + (size_t)plane * n + block;
            floats source = AT(sent + block + (plane / 3 - 1) * width + plane % 3 - 1);
            AT(weights) = KERNEL(limit)(AT(weights) + pushes[plane % 3] * source);
        }
    }
}

TARGET static void KERNEL(relax)(const sk_blocks *blocks, void *memory, float share)
{
    sk_blocks_mind mind = sk_blocks_open(blocks, memory);
    for (size_t i = 0, n = SK_BLOCK_SOURCES * (size_t)blocks->padded; i < n; i += LANES) {
        floats live = AT(mind.live + i);
        AT(mind.live + i) = KERNEL(limit)(live + share * (AT(mind.innate + i) - live));
    }
}

#undef floats
#undef bits
#undef AT
#undef MARGIN
#undef KERNEL
#undef TARGET
#undef LANES
#undef CLAMP
#undef WIDEN
#undef FROM_WEST
#undef FROM_EAST
#undef ROWS_ABOVE
#undef ROWS_BELOW
