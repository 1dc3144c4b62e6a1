/* The wiring of concept cells: how it starts, and how unused cells migrate to what is firing. */
#include <string.h>

#include "base/maths.h"
#include "kinds/biochem/biochem.h"
#include "world/senses.h"

/* How many concept cells one update examines in its search for a loose one. */
enum { SEARCHED = 4 };

typedef struct {
    uint8_t cells[SK_BIO_CONCEPT_INPUTS];
} combination;

static int clash(const sk_bio_expressed *on, unsigned a, unsigned b)
{
    return on->families[a] == on->families[b];
}

/* Up to three of the choices, sorted, with the last repeated to fill the places. */
SK_ALWAYS_INLINE combination combine(const sk_bio_expressed *on, const uint8_t *choices,
                                     uint32_t count, unsigned wanted, sk_random *random)
{
    uint8_t a = choices[sk_random_below(random, count)];
    uint8_t b = choices[sk_random_below(random, count)];
    uint8_t c = choices[sk_random_below(random, count)];
    b ^= (b ^ a) & -((wanted < 2) | clash(on, a, b));
    c ^= (c ^ b) & -((wanted < 3) | clash(on, a, c) | clash(on, b, c));
    uint8_t low = (uint8_t)sk_min(a, sk_min(b, c)), high = (uint8_t)sk_max(a, sk_max(b, c));
    uint8_t middle = (uint8_t)(a + b + c - low - high);
    return (combination){{low, middle == low ? high : middle, high}};
}

static void attach(sk_bio_mind *mind, unsigned cell, combination inputs)
{
    for (unsigned i = 0; i < SK_BIO_CONCEPT_INPUTS; i++) {
        mind->inputs[i][cell] = inputs.cells[i];
    }
}

/* Each perception cell starts with a concept of its own. Those after them join two or three. */
void sk_bio_wire(sk_bio_mind *mind, sk_random *random)
{
    memset(mind->inputs, 0, sizeof mind->inputs);
    memset(mind->rows, 0, sizeof mind->rows);
    memset(mind->long_term, 0, sizeof mind->long_term);
    memset(mind->susceptibility, 0, sizeof mind->susceptibility);
    mind->next_concept = 0;
    sk_bio_drop_matches(mind);
    uint32_t percepts = mind->on.sizes[SK_BIO_PERCEPTION];
    uint8_t all[SK_BIO_MOST_PERCEPTS] = {0};
    sk_random stream = *random; /* a copy can stay in registers */
    for (uint32_t cell = 0; percepts > 0 && cell < mind->on.sizes[SK_BIO_CONCEPT]; cell++) {
        if (cell < percepts) {
            all[cell] = (uint8_t)cell;
            attach(mind, cell, (combination){{cell, cell, cell}});
        } else {
            attach(mind, cell, combine(&mind->on, all, percepts, 2 + cell % 2, &stream));
        }
    }
    *random = stream;
}

/* A concept cell is loose while no decision dendrite with any weight listens to it. */
static bool is_loose_concept(const sk_bio_mind *mind, unsigned cell)
{
    const sk_bio_row *row = &mind->rows[cell % SK_BIO_ROWS];
    uint8_t bank = (uint8_t)(cell / SK_BIO_ROWS), weights = 0;
    for (unsigned sign = 0; sign < SK_BIO_SIGNS; sign++) {
        for (unsigned action = 0; action < SK_BIO_ACTIONS; action++) {
            weights |= row->weight[sign][action] & -(row->bank[sign][action] == bank);
        }
    }
    return weights == 0;
}

/* Whether the first block holds all the concept cells whose inputs fire, with room for one more. */
static bool has_matches(const sk_bio_mind *mind, const sk_bio_pulse *pulse)
{
    return !memcmp(mind->matched_percepts, pulse->percepts, sizeof pulse->percepts) &&
           mind->match_count < sizeof mind->matches->rows;
}

/* The place of a match with these inputs, or their count. Unlike `inputs`, they are in cache. */
static uint32_t find_match(const sk_bio_mind *mind, combination inputs)
{
    const sk_bio_matches *block = mind->matches;
    for (uint32_t first = 0; first < mind->match_count; first += 8) {
        uint64_t differences = 0;
        for (unsigned k = 0; k < SK_BIO_CONCEPT_INPUTS; k++) {
            uint64_t cells = 0;
            memcpy(&cells, block->inputs[k] + first, sizeof cells);
            differences |= cells ^ sk_every_byte(inputs.cells[k]);
        }
        uint64_t equal = (differences - sk_every_byte(1)) & ~differences & sk_every_byte(0x80);
        if (equal) {
            return (uint32_t)sk_min(first + (uint32_t)__builtin_ctzll(equal) / 8,
                                    mind->match_count);
        }
    }
    return mind->match_count;
}

/* Puts a cell that has just been attached to firing percepts in its place among the matches. */
static void add_match(sk_bio_mind *mind, unsigned cell, combination inputs)
{
    sk_bio_matches *block = mind->matches;
    uint32_t place = 0, count = mind->match_count;
    bool there = false;
    for (uint32_t i = 0; i < count; i++) {
        unsigned other = block->banks[i] * SK_BIO_ROWS + block->rows[i];
        place += other < cell;
        there |= other == cell;
    }
    uint8_t *columns[] = {block->inputs[0], block->inputs[1], block->inputs[2], block->rows,
                          block->banks};
    const uint8_t values[] = {inputs.cells[0], inputs.cells[1], inputs.cells[2], cell % SK_BIO_ROWS,
                              (uint8_t)(cell / SK_BIO_ROWS)};
    for (unsigned k = 0; k < SK_COUNT(columns); k++) {
        memmove(columns[k] + place + !there, columns[k] + place, count - place);
        columns[k][place] = values[k];
    }
    mind->match_count += !there;
    mind->recent[cell % SK_BIO_ROWS / 64] |= UINT64_C(1) << cell % 64;
}

/* Whether a firing concept cell has these inputs. */
static bool is_known(const sk_bio_mind *mind, const sk_bio_pulse *pulse, combination inputs)
{
    if (has_matches(mind, pulse)) {
        uint32_t i = find_match(mind, inputs);
        if (i == mind->match_count) {
            return false;
        }
        if (i < pulse->firing_count && pulse->rows[i] == mind->matches->rows[i] &&
            pulse->banks[i] == mind->matches->banks[i]) {
            return true;
        }
    }
    for (uint32_t i = 0; i < pulse->firing_count; i++) {
        unsigned cell = pulse->banks[i] * SK_BIO_ROWS + pulse->rows[i];
        if (!((mind->inputs[0][cell] ^ inputs.cells[0]) |
              (mind->inputs[1][cell] ^ inputs.cells[1]) |
              (mind->inputs[2][cell] ^ inputs.cells[2]))) {
            return true;
        }
    }
    return false;
}

static uint32_t list_percepts(const sk_bio_pulse *pulse, uint8_t *firing)
{
    uint32_t count = 0;
    for (unsigned word = 0; word < SK_BIO_MOST_PERCEPTS / 64; word++) {
        for (uint64_t bits = pulse->percepts[word]; bits; bits &= bits - 1) {
            firing[count++] = (uint8_t)(64 * word + (unsigned)__builtin_ctzll(bits));
        }
    }
    return count;
}

/* The search goes down from the last cell, so the single-input cells are the last to be taken. */
void sk_bio_migrate(sk_bio_mind *mind, const sk_bio_pulse *pulse, sk_random *random)
{
    uint8_t firing[SK_BIO_MOST_PERCEPTS];
    uint32_t count = list_percepts(pulse, firing), size = mind->on.sizes[SK_BIO_CONCEPT];
    if (count == 0 || size == 0) {
        return;
    }
    unsigned wanted = 1 + sk_random_below(random, SK_BIO_CONCEPT_INPUTS);
    combination inputs = combine(&mind->on, firing, count, wanted, random);
    if (is_known(mind, pulse, inputs)) {
        return;
    }
    for (unsigned tries = 0; tries < SEARCHED; tries++) {
        unsigned cell = mind->next_concept = (uint16_t)((mind->next_concept + size - 1) % size);
        if (is_loose_concept(mind, cell)) {
            attach(mind, cell, inputs);
            if (has_matches(mind, pulse)) {
                add_match(mind, cell, inputs);
            } else {
                sk_bio_drop_matches(mind);
            }
            return;
        }
    }
}

static uint8_t count_loose_dendrites(const sk_bio_mind *mind, unsigned sign)
{
    int32_t count = 0;
    for (unsigned row = 0; row < SK_BIO_ROWS && count < 255; row++) {
        for (unsigned cell = 0; cell < mind->on.sizes[SK_BIO_DECISION]; cell++) {
            count += sk_bio_is_loose(mind, row, sign, cell);
        }
    }
    return sk_bio_byte(count);
}

static uint8_t count_loose_concepts(const sk_bio_mind *mind)
{
    int32_t count = 0;
    for (unsigned cell = 0; cell < mind->on.sizes[SK_BIO_CONCEPT] && count < 255; cell++) {
        count += is_loose_concept(mind, cell);
    }
    return (uint8_t)count;
}

static uint32_t count_firing(const sk_bio_mind *mind, const sk_bio_pulse *pulse, unsigned lobe,
                             unsigned decision)
{
    uint32_t size = mind->on.sizes[lobe], count = 0;
    if (lobe == SK_BIO_CONCEPT) {
        return pulse->firing_count;
    }
    if (lobe == SK_BIO_ATTENTION || lobe == SK_BIO_DECISION) {
        return (lobe == SK_BIO_ATTENTION ? mind->attended : decision) < size;
    }
    for (unsigned cell = 0; cell < size; cell++) {
        count += pulse->outputs[sk_bio_first_cell(lobe) + cell] != 0;
    }
    return count;
}

void sk_bio_watch_brain(sk_bio_mind *mind, const sk_bio_pulse *pulse, unsigned decision)
{
    for (unsigned lobe = 0; lobe < SK_BIO_LOBES; lobe++) {
        mind->loci[sk_bio_lobe_locus(lobe, SK_BIO_LOBE_ACTIVITY)] =
            sk_bio_byte((int32_t)count_firing(mind, pulse, lobe, decision));
    }
    for (unsigned sign = 0; sign < SK_BIO_SIGNS; sign++) {
        mind->loci[sk_bio_lobe_locus(SK_BIO_DECISION, SK_BIO_LOBE_LOOSE + sign)] =
            count_loose_dendrites(mind, sign);
    }
    mind->loci[sk_bio_lobe_locus(SK_BIO_CONCEPT, SK_BIO_LOBE_LOOSE)] = count_loose_concepts(mind);
}
