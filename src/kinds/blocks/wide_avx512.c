/* Wide circuits at work. Each lane's arithmetic is that of signals.c and learning.c. */
#include <string.h>

#include "base/maths.h"
#include "base/prefetch.h"
#include "kinds/blocks/batch.h"
#include "kinds/blocks/wide.h"

#if defined(__x86_64__)
#include <immintrin.h>

#define KERNEL SK_TARGET_AVX512 SK_ALWAYS_INLINE
#define EACH_SOURCE _Pragma("GCC unroll 9") for (size_t k = 0; k < SK_BLOCK_SOURCES; k++)

enum { MIDDLE = 6 * SK_CACHE_LINE }; /* of a usual circuit: see SK_CIRCUIT_HEAD */

_Static_assert((int)SK_BATCH == (int)SK_WIDE_LANES,
               "a batch's readings are transposed as a square");

/* A value for each sender. */
typedef struct {
    __m512 low, high;
} senders;

KERNEL uint32_t first_lanes(size_t count)
{
    return _bzhi_u32(UINT32_MAX, (unsigned)count);
}

KERNEL __mmask16 not_tiny(__mmask16 lanes, __m512 value)
{
    return _mm512_mask_cmp_ps_mask(lanes, _mm512_abs_ps(value), _mm512_set1_ps(SK_BLOCKS_TINY),
                                   _CMP_GE_OQ);
}

/* As sk_circuit_limit, and 0 in the other lanes. */
KERNEL __m512 limit(__mmask16 lanes, __m512 value)
{
    enum { SMALLER_WITH_FIRST_SIGN = 2 };
    return _mm512_maskz_range_ps(not_tiny(lanes, value), value, _mm512_set1_ps(1),
                                 SMALLER_WITH_FIRST_SIGN);
}

KERNEL __m512 fade(__m512 recent, __m512 now, __m512 keep)
{
    __m512 faded = now + keep * (recent - now);
    return _mm512_maskz_mov_ps(not_tiny(UINT16_MAX, faded), faded);
}

/* Permutes heed only the low five bits of each. */
KERNEL void read_sources(const uint32_t *wiring, size_t receivers,
                         __m512i sources[SK_BLOCK_SOURCES])
{
    __m512i first = _mm512_loadu_si512(wiring);
    __m512i second = _mm512_loadu_si512(wiring + receivers);
    EACH_SOURCE
    {
        unsigned at = SK_WIDE_SOURCE_BITS * (k % SK_WIDE_FIRST_SOURCES);
        sources[k] = k < SK_WIDE_FIRST_SOURCES ? _mm512_srli_epi32(first, at)
                                               : _mm512_srli_epi32(second, SK_WIDE_SOURCES_AT + at);
    }
}

SK_TARGET_AVX512 void sk_wide_reinforce(sk_circuit *circuit, float gain)
{
    sk_wide wide = sk_wide_open(circuit);
    uint32_t sending = first_lanes(wide.senders);
    __mmask16 receiving = (__mmask16)first_lanes(wide.receivers);
    __m512 low = _mm512_maskz_loadu_ps((__mmask16)sending, wide.sent);
    __m512 high = _mm512_maskz_loadu_ps((__mmask16)(sending >> 16), wide.sent + SK_WIDE_LANES);
    __m512 push = gain * _mm512_loadu_ps(wide.received);
    __m512i sources[SK_BLOCK_SOURCES];
    __m512 moved[SK_BLOCK_SOURCES];
    read_sources(wide.wiring, wide.receivers, sources);
    EACH_SOURCE
    {
        __m512 live = _mm512_loadu_ps(wide.live + k * wide.receivers);
        moved[k] = limit(receiving, live + push * _mm512_permutex2var_ps(low, sources[k], high));
    }
    EACH_SOURCE
    {
        _mm512_mask_storeu_ps(wide.live + k * wide.receivers, receiving, moved[k]);
    }
}

SK_TARGET_AVX512 void sk_wide_relax(sk_circuit *circuit, float share)
{
    sk_wide wide = sk_wide_open(circuit);
    for (size_t i = 0, count = SK_BLOCK_SOURCES * wide.receivers; i < count; i += SK_WIDE_LANES) {
        __mmask16 lanes = (__mmask16)first_lanes(count - i);
        __m512 now = _mm512_loadu_ps(wide.live + i);
        __m512 innate = _mm512_maskz_loadu_ps(lanes, wide.innate + i);
        _mm512_mask_storeu_ps(wide.live + i, lanes, limit(lanes, now + share * (innate - now)));
    }
}

/* Four rounds of interleaving rows that lie eight apart. */
KERNEL void transpose(__m512 rows[SK_WIDE_LANES])
{
    const __m512i front = _mm512_setr_epi32(0, 16, 1, 17, 2, 18, 3, 19, 4, 20, 5, 21, 6, 22, 7, 23);
    const __m512i back = _mm512_add_epi32(front, _mm512_set1_epi32(8));
#pragma GCC unroll 4
    for (int round = 0; round < 4; round++) {
        __m512 next[SK_WIDE_LANES];
#pragma GCC unroll 8
        for (int i = 0; i < 8; i++) {
            next[2 * i] = _mm512_permutex2var_ps(rows[i], front, rows[i + 8]);
            next[2 * i + 1] = _mm512_permutex2var_ps(rows[i], back, rows[i + 8]);
        }
#pragma GCC unroll 16
        for (int i = 0; i < SK_WIDE_LANES; i++) {
            rows[i] = next[i];
        }
    }
}

/* Turns the batch's vector for each reading into a vector for each creature. */
KERNEL void own_readings(const sk_batch *batch, __m512 own[SK_BATCH])
{
    static const uint8_t plain[] = {SK_BLOCK_DISTANCE,   SK_BLOCK_COLOUR,   SK_BLOCK_TYPE,
                                    SK_BLOCK_ACTIVITY,   SK_BLOCK_CROWDING, SK_BLOCK_ENERGY,
                                    SK_BLOCK_MARK,       SK_BLOCK_NOISE,    SK_BLOCK_MOUTH,
                                    SK_BLOCK_TEMPERATURE};
    __m512i contents = _mm512_setzero_si512();
#pragma GCC unroll 4
    for (unsigned way = 0; way < SK_WAYS; way++) {
        own[SK_WIDE_PLANTS + way] = _mm512_load_ps(batch->nearness[way]);
        contents |= _mm512_slli_epi32(_mm512_load_si512(batch->contents[way]), 8 * way);
    }
#pragma GCC unroll 10
    for (size_t i = 0; i < SK_COUNT(plain); i++) {
        own[SK_WIDE_DISTANCE + i] = _mm512_load_ps(batch->readings[plain[i]]);
    }
    for (size_t i = SK_WIDE_CONTENTS; i < SK_WIDE_LANES; i++) {
        own[i] = _mm512_castsi512_ps(contents);
    }
    transpose(own);
}

/* Those from SK_WIDE_LANES on: the light, and each level of integrity. */
KERNEL __m512 shared_readings(const sk_batch *batch)
{
    return _mm512_setr_ps(0, 0, 0, 0, batch->readings[SK_BLOCK_LIGHT][0], 1, 0.75F, 0.5F, 0.25F, 0,
                          -0.25F, -0.5F, -0.75F, -1, 0, 0);
}

KERNEL __m512 sense(const uint16_t *codes, __mmask16 lanes, __m512 own, __m512 shared,
                    __m512i contents)
{
    __m512i code = _mm512_cvtepu16_epi32(_mm256_loadu_si256((const __m256i *)codes));
    lanes = _mm512_mask_cmpeq_epi32_mask(lanes, _mm512_permutexvar_epi32(code, contents),
                                         _mm512_srli_epi32(code, SK_WIDE_SOURCE_BITS));
    return _mm512_maskz_permutex2var_ps(lanes, own, code, shared);
}

/* A circuit part of the way through a tick. Its work is one long chain of steps that each wait for
 * the last, so that is cut in three, and each part goes through the whole batch. */
typedef struct {
    senders signals;
    __m512 inputs;
    sk_circuit *circuit;
    const uint32_t *wiring;
    float *live;
    __mmask16 neurons; /* side by side, gcc would join the masks into one slow store */
    uint32_t senders;
    __mmask16 receiving;
    uint32_t receivers;
    __mmask16 working;
    uint32_t sending, lane;
} thought;

KERNEL void begin(thought *mine, sk_circuit *circuit, const __m512 *own, __m512 shared)
{
    const sk_wide wide = sk_wide_open(circuit);
    uint32_t sending = first_lanes(wide.senders);
    __mmask16 neurons = (__mmask16)first_lanes(circuit->neuron_count);
    __mmask16 receiving = (__mmask16)first_lanes(wide.receivers);
    int32_t bytes;
    memcpy(&bytes, (const float *)own + SK_WIDE_CONTENTS, sizeof bytes);
    __m512i contents = _mm512_cvtepu8_epi32(_mm_cvtsi32_si128(bytes));
    __m512 low = sense(wide.codes, (__mmask16)sending, *own, shared, contents);
    mine->signals.low = _mm512_mask_loadu_ps(low, neurons, wide.signals);
    mine->signals.high =
        sense(wide.codes + SK_WIDE_LANES, (__mmask16)(sending >> 16), *own, shared, contents);
    __m512i duties = _mm512_set1_epi32(((1 << SK_BLOCK_ACTIONS) - 1) << SK_WIDE_DUTY_AT);
    mine->working = _mm512_mask_test_epi32_mask(
        receiving, _mm512_loadu_si512(wide.wiring + wide.receivers), duties);
    mine->circuit = circuit;
    mine->wiring = wide.wiring;
    mine->live = wide.live;
    mine->senders = (uint32_t)wide.senders;
    mine->receivers = (uint32_t)wide.receivers;
    mine->sending = sending;
    mine->neurons = neurons;
    mine->receiving = receiving;
}

/* `cues` has the reading of each, from its second lane on. */
KERNEL __m512 with_cues(__m512 signals, const uint16_t *codes, __mmask16 lanes, __m512 cues)
{
    __m512i code = _mm512_cvtepu16_epi32(_mm256_loadu_si256((const __m256i *)codes));
    lanes = _mm512_mask_cmpeq_epi32_mask(lanes,
                                         code & _mm512_set1_epi32((1 << SK_WIDE_SOURCE_BITS) - 1),
                                         _mm512_set1_epi32(SK_WIDE_CUE));
    return _mm512_mask_permutexvar_ps(signals, lanes, _mm512_srli_epi32(code, SK_WIDE_SOURCE_BITS),
                                      cues);
}

/* `begin` left the sensors of cues at 0. */
KERNEL void add_cues(thought *mine, const sk_batch *batch)
{
    __mmask16 shown = (__mmask16)(batch->cues_shown[mine->lane] << 1);
    __mmask16 on = (__mmask16)(batch->cues_on[mine->lane] << 1);
    __m512 cues =
        _mm512_maskz_mov_ps(shown, _mm512_mask_blend_ps(on, _mm512_set1_ps(-1), _mm512_set1_ps(1)));
    const uint16_t *codes = (const uint16_t *)(mine->circuit + 1);
    mine->signals.low = with_cues(mine->signals.low, codes, (__mmask16)mine->sending, cues);
    mine->signals.high = with_cues(mine->signals.high, codes + SK_WIDE_LANES,
                                   (__mmask16)(mine->sending >> 16), cues);
}

/* Each receiver adds its rows of sources from the west, then those sums from the north. */
KERNEL void pass_signals(thought *mine, int32_t passes)
{
    __m512i sources[SK_BLOCK_SOURCES];
    __m512 weights[SK_BLOCK_SOURCES], terms[SK_BLOCK_SOURCES], inputs;
    senders signals = mine->signals;
    size_t receivers = mine->receivers;
    read_sources(mine->wiring, receivers, sources);
    EACH_SOURCE
    {
        weights[k] = _mm512_loadu_ps(mine->live + k * receivers);
    }
    do {
        EACH_SOURCE
        {
            terms[k] = weights[k] * _mm512_permutex2var_ps(signals.low, sources[k], signals.high);
        }
        inputs = limit(mine->working, (terms[0] + terms[3] + terms[6]) +
                                          (terms[1] + terms[4] + terms[7]) +
                                          (terms[2] + terms[5] + terms[8]));
        signals.low = _mm512_mask_mov_ps(signals.low, mine->neurons, inputs);
    } while (--passes > 0);
    mine->inputs = inputs;
    mine->signals.low = signals.low;
}

KERNEL void remember(const thought *mine, __m512 keep)
{
    float *signals = mine->live + SK_BLOCK_SOURCES * (size_t)mine->receivers;
    float *sent = signals + mine->senders, *received = sent + mine->senders;
    __mmask16 low = (__mmask16)mine->sending, high = (__mmask16)(mine->sending >> 16);
    __mmask16 receiving = mine->receiving;
    senders now = mine->signals;
    senders faded = {fade(_mm512_loadu_ps(sent), now.low, keep),
                     fade(_mm512_loadu_ps(sent + SK_WIDE_LANES), now.high, keep)};
    __m512 faded_inputs = fade(_mm512_loadu_ps(received), mine->inputs, keep);
    _mm512_mask_storeu_ps(signals, low, now.low);
    _mm512_mask_storeu_ps(signals + SK_WIDE_LANES, high, now.high);
    _mm512_mask_storeu_ps(sent, low, faded.low);
    _mm512_mask_storeu_ps(sent + SK_WIDE_LANES, high, faded.high);
    _mm512_mask_storeu_ps(received, receiving, faded_inputs);
}

/* Each action's own bits of luck. A rotation heeds only the low six bits of the wiring. */
KERNEL __m512i needed_by(__m512i wiring, uint64_t luck)
{
    __m512i all = _mm512_set1_epi64((int64_t)luck);
    __m512i even = _mm512_rorv_epi64(all, wiring);
    __m512i odd = _mm512_rorv_epi64(all, _mm512_srli_epi64(wiring, 32));
    return _mm512_mask_shuffle_epi32(even, 0xaaaa, odd, _MM_PERM_CCAA) &
           _mm512_set1_epi32(SK_LUCK_LEVELS - 1);
}

KERNEL __m512i strengths_of(const thought *mine)
{
    return _mm512_maskz_cvttps_epi32(~mine->neurons, mine->inputs * (float)SK_LUCK_LEVELS);
}

/* What each action fires, in the low bits of its lane. */
KERNEL __m512i decide(const thought *mine, uint64_t luck)
{
    __m512i wiring = _mm512_loadu_si512(mine->wiring + mine->receivers);
    __m512i needed = needed_by(wiring, luck), strengths = strengths_of(mine);
    __m512i duties = _mm512_srli_epi32(wiring, SK_WIDE_DUTY_AT);
    __mmask16 turns = _mm512_test_epi32_mask(duties, _mm512_set1_epi32(SK_FIRED(SK_BLOCK_TURN)));
    __mmask16 left = _mm512_mask_cmpgt_epi32_mask(
        turns, _mm512_sub_epi32(_mm512_setzero_si512(), strengths), needed);
    __m512i fired = _mm512_maskz_mov_epi32(_mm512_cmpgt_epi32_mask(strengths, needed), duties);
    return _mm512_mask_mov_epi32(fired, left, _mm512_set1_epi32(SK_TURNED_LEFT));
}

/* Lane i has the bits that any lane of rows[i] has. */
KERNEL __m512i any_bits(const __m512i rows[SK_WIDE_LANES])
{
    const __m512i even =
        _mm512_setr_epi32(0, 2, 4, 6, 8, 10, 12, 14, 16, 18, 20, 22, 24, 26, 28, 30);
    const __m512i odd = even | _mm512_set1_epi32(1);
    __m512i merged[SK_WIDE_LANES / 2];
#pragma GCC unroll 4
    for (size_t count = SK_WIDE_LANES / 2; count > 0; count /= 2, rows = merged) {
#pragma GCC unroll 8
        for (size_t i = 0; i < count; i++) {
            merged[i] = _mm512_permutex2var_epi32(rows[2 * i], even, rows[2 * i + 1]) |
                        _mm512_permutex2var_epi32(rows[2 * i], odd, rows[2 * i + 1]);
        }
    }
    return merged[0];
}

/* A mark or a colour is as strong as the strongest block that fired it. */
KERNEL uint32_t shade(const thought *mine, __m512i fired, sk_block_type action)
{
    __mmask16 lanes = _mm512_test_epi32_mask(fired, _mm512_set1_epi32((int)SK_FIRED(action)));
    __m512i shades = _mm512_maskz_sub_epi32(lanes, _mm512_slli_epi32(strengths_of(mine), 1),
                                            _mm512_set1_epi32(1));
    return (uint32_t)_mm512_reduce_max_epi32(shades);
}

KERNEL void add_deeds(sk_batch *batch, const thought *thoughts, const __m512i fired[SK_BATCH])
{
    const int shading = SK_FIRED(SK_BLOCK_EJECT_MARK) | SK_FIRED(SK_BLOCK_CHANGE_COLOUR);
    __m512i any = any_bits(fired) & _mm512_set1_epi32(2 * SK_TURNED_LEFT - 1);
    _mm512_storeu_si512(batch->deeds, _mm512_loadu_si512(batch->deeds) | any);
    for (uint32_t left = _mm512_test_epi32_mask(any, _mm512_set1_epi32(shading)); left;
         left &= left - 1) {
        unsigned i = (unsigned)__builtin_ctz(left);
        const thought *mine = &thoughts[__builtin_popcount(batch->wide & first_lanes(i))];
        batch->deeds[i] |= shade(mine, fired[i], SK_BLOCK_EJECT_MARK) << SK_MARK_AT |
                           shade(mine, fired[i], SK_BLOCK_CHANGE_COLOUR) << SK_COLOUR_AT;
    }
}

SK_TARGET_AVX512 void sk_wide_signal(sk_batch *batch)
{
    const __m512 keep = _mm512_set1_ps((float)batch->blocks->activity_memory);
    const __m512 shared = shared_readings(batch);
    const size_t mind_size = batch->population->living.mind_size;
    const ptrdiff_t onward = batch->onward * (ptrdiff_t)mind_size;
    const int32_t passes = batch->blocks->passes;
    unsigned char *minds = batch->minds;
    __m512 own[SK_BATCH];
    __m512i fired[SK_BATCH];
    thought thoughts[SK_BATCH], *end = thoughts;
    own_readings(batch, own);
    for (uint32_t left = batch->wide; left; left &= left - 1, end++) {
        size_t i = end->lane = (uint32_t)__builtin_ctz(left);
        begin(end, (sk_circuit *)(minds + i * mind_size), &own[i], shared);
    }
    for (thought *mine = thoughts; batch->blocks->cue_count > 0 && mine < end; mine++) {
        add_cues(mine, batch);
    }
    for (thought *mine = thoughts; mine < end; mine++) {
        sk_prefetch((char *)mine->circuit + onward + SK_CIRCUIT_HEAD, MIDDLE / 2);
        pass_signals(mine, passes);
    }
    for (uint32_t left = ~batch->wide & UINT16_MAX; left; left &= left - 1) {
        fired[__builtin_ctz(left)] = _mm512_setzero_si512();
    }
    for (const thought *mine = thoughts; mine < end; mine++) {
        fired[mine->lane] = decide(mine, batch->luck->actions[mine->lane]);
        sk_prefetch((char *)mine->circuit + onward + SK_CIRCUIT_HEAD + MIDDLE / 2, MIDDLE / 2);
        remember(mine, keep);
    }
    add_deeds(batch, thoughts, fired);
}
#endif
