/* The lobed brain. One update carries signals from the input lobes, through perception and
 * concepts, to a decision, and then reinforces the dendrites that led there. */
#include <string.h>

#include "base/maths.h"
#include "kinds/biochem/biochem.h"

/* How long a row of dendrites is remembered as worth prefetching. */
enum { RECENT_UPDATES = 64 };

static uint8_t locus(const sk_bio_mind *mind, unsigned lobe, unsigned which)
{
    return mind->loci[sk_bio_lobe_locus(lobe, which)];
}

static int32_t output(sk_bio_mind *mind, unsigned lobe, unsigned cell)
{
    int32_t above = sk_bio_states(mind, lobe)[cell] - locus(mind, lobe, SK_BIO_LOBE_THRESHOLD);
    return cell < mind->on.sizes[lobe] && above > 0 ? above : 0;
}

/* A winner-takes-all contest. Cells are compared before their states saturate, and the low bits of
 * a score break ties at random. */
typedef struct {
    int32_t best;
    uint32_t spin;
} contest;

static contest open_contest(const sk_bio_mind *mind, unsigned lobe, sk_random *random)
{
    return (contest){(locus(mind, lobe, SK_BIO_LOBE_THRESHOLD) + 1) * SK_BIO_LOBE_ROOM - 1,
                     sk_random_below(random, SK_BIO_LOBE_ROOM)};
}

static void compete(contest *race, uint8_t *states, unsigned cell, int32_t input)
{
    int32_t total = states[cell] + input;
    int32_t score = total * SK_BIO_LOBE_ROOM + (int32_t)(cell ^ race->spin);
    states[cell] = sk_bio_byte(total);
    race->best = score > race->best ? score : race->best;
}

static unsigned winner_of(const contest *race, const sk_bio_mind *mind, unsigned lobe)
{
    return race->best / SK_BIO_LOBE_ROOM > locus(mind, lobe, SK_BIO_LOBE_THRESHOLD)
               ? (unsigned)race->best % SK_BIO_LOBE_ROOM ^ race->spin
               : SK_BIO_NONE;
}

void sk_bio_attend(sk_bio_mind *mind, uint64_t candidates, sk_random *random)
{
    contest race = open_contest(mind, SK_BIO_ATTENTION, random);
    candidates &= (UINT64_C(1) << sk_min(mind->on.sizes[SK_BIO_ATTENTION], SK_BIO_OBJECTS)) - 1;
    for (; candidates; candidates &= candidates - 1) {
        unsigned cell = (unsigned)__builtin_ctzll(candidates);
        int32_t input = output(mind, SK_BIO_SOURCE, cell) + output(mind, SK_BIO_NOUN, cell);
        compete(&race, sk_bio_states(mind, SK_BIO_ATTENTION), cell,
                sk_bio_gained(mind, SK_BIO_ATTENTION, input));
    }
    mind->attended = (uint8_t)winner_of(&race, mind, SK_BIO_ATTENTION);
}

/* In blocks, each of which compiles to a few stores; one long memset becomes a slow string move. */
SK_ALWAYS_INLINE void clear(uint8_t *bytes, unsigned blocks)
{
#pragma GCC unroll 3
    for (unsigned block = 0; block < blocks; block++) {
        memset(bytes + block * SK_BIO_LOBE_ROOM, 0, SK_BIO_LOBE_ROOM);
    }
}

SK_ALWAYS_INLINE void fire(const sk_bio_kernels *kernels, sk_bio_mind *mind, sk_bio_pulse *pulse,
                           unsigned lobe)
{
    clear(pulse->outputs + sk_bio_first_cell(lobe), lobe == SK_BIO_PERCEPTION ? 2 : 1);
    sk_bio_tuning tuning = {mind->on.sizes[lobe],
                            sk_bio_retention(locus(mind, lobe, SK_BIO_LOBE_LEAK), mind->clock),
                            locus(mind, lobe, SK_BIO_LOBE_THRESHOLD), mind->on.lobes[lobe].rest};
    kernels->fire(sk_bio_states(mind, lobe), pulse->outputs + sk_bio_first_cell(lobe), &tuning);
}

static void keep_only(sk_bio_pulse *pulse, unsigned lobe, unsigned winner, uint8_t level)
{
    uint8_t *outputs = memset(pulse->outputs + sk_bio_first_cell(lobe), 0, SK_BIO_LOBE_ROOM);
    if (winner != SK_BIO_NONE) {
        outputs[winner] = level;
    }
}

/* Lobes are copied in order, so that each one's spare zeros are overwritten by the next. */
static void perceive(const sk_bio_kernels *kernels, sk_bio_mind *mind, sk_bio_pulse *pulse)
{
    uint8_t copies[SK_BIO_MOST_PERCEPTS + SK_BIO_LOBE_ROOM];
    clear(copies, sizeof copies / SK_BIO_LOBE_ROOM);
    for (unsigned lobe = SK_BIO_DRIVE; lobe < SK_BIO_CONCEPT; lobe++) {
        if (lobe == SK_BIO_DECISION) {
            continue;
        }
        fire(kernels, mind, pulse, lobe);
        if (lobe == SK_BIO_ATTENTION) {
            keep_only(pulse, lobe, mind->attended, 255);
        }
        if (mind->on.lobes[lobe].copied) {
            memcpy(copies + mind->on.copied_to[lobe], pulse->outputs + sk_bio_first_cell(lobe),
                   SK_BIO_LOBE_ROOM);
        }
    }
    uint16_t gain = mind->on.lobes[SK_BIO_PERCEPTION].gain + 1;
    for (unsigned cell = 0; cell < SK_BIO_MOST_PERCEPTS; cell++) {
        uint8_t copy = (uint8_t)((uint16_t)(copies[cell] * gain) >> 8);
        mind->states[cell] = copy > mind->states[cell] ? copy : mind->states[cell];
    }
    fire(kernels, mind, pulse, SK_BIO_PERCEPTION);
}

static void note_rows(sk_bio_mind *mind, const sk_bio_pulse *pulse)
{
    uint64_t rows[2] = {0};
    for (uint32_t i = 0; i < pulse->firing_count; i++) {
        unsigned row = pulse->firing[i] % SK_BIO_ROWS;
        rows[0] |= (uint64_t)(row < 64) << row % 64;
        rows[1] |= (uint64_t)(row >= 64) << row % 64;
    }
    bool afresh = mind->clock % RECENT_UPDATES == 0;
    for (unsigned word = 0; word < SK_COUNT(rows); word++) {
        mind->recent[word] = rows[word] | (afresh ? 0 : mind->recent[word]);
    }
}

static unsigned decide(const sk_bio_kernels *kernels, sk_bio_mind *mind, const sk_bio_pulse *pulse,
                       sk_random *random)
{
    uint16_t sums[SK_BIO_SIGNS][SK_BIO_ACTIONS];
    kernels->sum(mind, pulse, sums);
    note_rows(mind, pulse);
    contest race = open_contest(mind, SK_BIO_DECISION, random);
    for (unsigned cell = 0, size = mind->on.sizes[SK_BIO_DECISION]; cell < size; cell++) {
        int32_t input = sums[SK_BIO_EXCITATORY][cell] - sums[SK_BIO_INHIBITORY][cell];
        compete(&race, sk_bio_states(mind, SK_BIO_DECISION), cell,
                sk_bio_gained(mind, SK_BIO_DECISION, input));
    }
    return winner_of(&race, mind, SK_BIO_DECISION);
}

/* The decision lobe's first two chemicals reinforce, and its last two hasten fading. */
static void learn(const sk_bio_kernels *kernels, sk_bio_mind *mind, const sk_bio_pulse *pulse,
                  unsigned winner)
{
    const sk_bio_lobe *lobe = &mind->on.lobes[SK_BIO_DECISION];
    const uint8_t *chemicals =
        &mind->loci[sk_bio_lobe_locus(SK_BIO_DECISION, SK_BIO_LOBE_CHEMICAL)];
    kernels->reinforce(mind, pulse, winner, sk_bio_retention(lobe->susceptibility, mind->clock),
                       chemicals);
    sk_bio_drift drift = {
        sk_bio_retention(lobe->relaxation, mind->clock),
        sk_bio_retention(lobe->consolidation, mind->clock),
        {sk_bio_retention(sk_bio_byte(lobe->fading - chemicals[2]), mind->clock),
         sk_bio_retention(sk_bio_byte(lobe->fading - chemicals[3]), mind->clock)}};
    if (!(drift.relaxation & drift.consolidation & drift.fading[0] & drift.fading[1] &
          SK_BIO_WHOLE)) {
        kernels->drift(mind, &drift);
    }
}

unsigned sk_bio_update_brain(const sk_biochem *settings, sk_bio_mind *mind, sk_bio_mode mode,
                             sk_random *random)
{
    const sk_bio_kernels *kernels = settings->kernels;
    sk_bio_pulse pulse;
    perceive(kernels, mind, &pulse);
    kernels->conjoin(mind, &pulse);
    fire(kernels, mind, &pulse, SK_BIO_CONCEPT);
    kernels->list_firing(&pulse, mind->on.sizes[SK_BIO_CONCEPT]);
    unsigned winner =
        mode.forced != SK_BIO_NONE ? mode.forced : decide(kernels, mind, &pulse, random);
    fire(kernels, mind, &pulse, SK_BIO_DECISION);
    if (mode.learns) {
        learn(kernels, mind, &pulse, winner);
        if (mode.dreams || locus(mind, SK_BIO_CONCEPT, SK_BIO_LOBE_CHEMICAL)) {
            sk_bio_migrate(mind, &pulse, random);
        }
    }
    if (mind->on.watches_brain) {
        keep_only(&pulse, SK_BIO_DECISION, winner, 255);
        sk_bio_watch_brain(mind, &pulse);
    }
    return winner;
}
