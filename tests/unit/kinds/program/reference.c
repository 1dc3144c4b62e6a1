#include "reference.h"

#include <string.h>

#include "world/birth.h"
#include "world/creature.h"
#include "world/cues.h"
#include "world/energy.h"
#include "world/moves.h"

#define IS(text, name) (strcmp(text, name) == 0)

typedef struct {
    sk_population *population; /* NULL for nobody */
    uint32_t slot;
    sk_body *body;
    sk_program_mind *mind; /* NULL for another kind */
    const sk_program *rules;
} entity;

static entity entity_at(sk_population *population, uint32_t slot)
{
    bool is_program = IS(population->species->kind->name, "program");
    return (entity){population, slot, sk_body_at(population, slot),
                    is_program ? sk_mind_at(population, slot) : NULL,
                    population->species->settings};
}

static uint32_t cell_at(entity me, int place)
{
    static const int east[] = {0, 1, 1, 1, 0, -1, -1, -1, 0};
    static const int south[] = {0, -1, 0, 1, 1, 1, 0, -1, -1};
    const sk_grid *grid = &me.population->island->grid;
    sk_point here = sk_cell_point(grid, me.body->cell);
    return sk_cell_at(grid, here.x + east[place], here.y + south[place]);
}

static bool is_empty(entity me, int place)
{
    uint32_t cell = cell_at(me, place);
    return cell != SK_NO_CELL && sk_cell_is_free(&me.population->island->grid, cell);
}

static entity who_is_at(entity me, int place)
{
    sk_island *island = me.population->island;
    uint32_t cell = cell_at(me, place);
    if (cell == SK_NO_CELL || !(island->grid.content[cell] & SK_CREATURE)) {
        return (entity){0};
    }
    sk_ref ref = island->grid.occupant[cell];
    return entity_at(sk_ref_population(island, ref), sk_ref_slot(ref));
}

static entity who_else_is_at(entity me, int place)
{
    entity other = who_is_at(me, place);
    return other.body == me.body ? (entity){0} : other;
}

static bool same_id(entity me, entity other)
{
    uint32_t most = me.rules->id_length ? (uint32_t)me.rules->id_length : UINT32_MAX;
    uint32_t length = me.mind->length < most ? me.mind->length : most;
    return other.mind && (other.mind->length < most ? other.mind->length : most) == length &&
           memcmp(other.mind->code, me.mind->code, length) == 0;
}

static bool same_code(entity me, entity other)
{
    return other.mind && other.mind->length == me.mind->length &&
           memcmp(other.mind->code, me.mind->code, me.mind->length) == 0;
}

static bool shows_food(entity me, int place, unsigned cues)
{
    const sk_island *island = me.population->island;
    uint32_t cell = cell_at(me, place);
    return is_empty(me, place) &&
           sk_eats_plant(me.population->species, sk_cell_plant(&island->grid, cell)) &&
           (sk_plant_cues(island, cell) & cues) == cues;
}

/* `question` is the mnemonic of a search or a check, without its first letter. */
static bool passes(entity me, const char *question, int place)
{
    entity other = who_is_at(me, place);
    if (IS(question, "FP") || question[0] == 'C') {
        return shows_food(me, place, question[0] == 'C' ? 1U << (question[1] - '1') : 0);
    }
    if (IS(question, "FT")) {
        return other.population && other.population != me.population &&
               (sk_eats_species(other.population->species, me.population->species->index) ||
                (other.mind && me.population->species->wary &&
                 !sk_eats_species(me.population->species, other.population->species->index)));
    }
    if (!other.population) {
        return IS(question, "FN") && is_empty(me, place);
    }
    uint32_t length = other.mind ? other.mind->length : 0;
    return IS(question, "FF") || (IS(question, "FD") && length != me.mind->length) ||
           (IS(question, "FS") && length < me.mind->length) ||
           (IS(question, "FB") && length > me.mind->length) ||
           (IS(question, "FE") && length == me.mind->length) ||
           (IS(question, "EI") && same_id(me, other)) ||
           (IS(question, "DI") && !same_id(me, other)) ||
           (IS(question, "FY") && other.body->age < me.body->age) ||
           (IS(question, "FO") && other.body->age > me.body->age);
}

static int right_of(int place)
{
    return place == 8 ? 1 : place + 1;
}

/* The start, counted from north, is drawn only if there is something to find. */
static int search(entity me, const char *question)
{
    bool any = false;
    for (int place = 1; place <= 8; place++) {
        any = any || passes(me, question, place);
    }
    if (!any) {
        return 0;
    }
    int place = (int)sk_random_below(sk_creature_stream(me.population), 8);
    place = place == 0 ? 8 : place;
    while (!passes(me, question, place)) {
        place = right_of(place);
    }
    return place;
}

static void pay(entity me, double cost)
{
    sk_spend(me.body, sk_cost(cost));
    if (me.body->energy == 0) {
        sk_kill(me.population, me.slot, SK_STARVATION);
    }
}

static void gather(entity me, int place)
{
    entity fed = place == 0 ? me : who_else_is_at(me, place);
    if (fed.population) {
        sk_gain(fed.population, fed.body, me.rules->sun_energy);
        me.population->counters[SK_PROGRAM_SUN_ENERGY] += me.rules->sun_energy;
    }
}

static void move(entity me, int place)
{
    if (is_empty(me, place)) {
        sk_relocate(me.population, me.slot, cell_at(me, place));
        me.body->activity = SK_MOVING;
        pay(me, me.rules->move_cost);
    }
}

static void attack(entity me, int place)
{
    pay(me, me.rules->attack_cost);
    if (sk_is_gone(me.body)) {
        return;
    }
    me.body->activity = SK_ATTACKING;
    entity victim = who_else_is_at(me, place);
    if (victim.population) {
        uint32_t species = victim.population->species->index;
        bool feeds = sk_eats_species(me.population->species, species) ||
                     (victim.mind && me.rules->eats_programs);
        int32_t taken = sk_attack(me.population, me.slot, sk_ref_of(species, victim.slot),
                                  me.rules->attack_energy, feeds);
        me.population->counters[SK_PROGRAM_ATTACK_ENERGY] += feeds ? taken : 0;
    }
    if (is_empty(me, place)) {
        sk_relocate(me.population, me.slot, cell_at(me, place));
        sk_eat(me.population, me.slot, me.body->cell);
    }
}

static void divide(entity me)
{
    if (me.body->energy <= me.rules->division_energy) {
        return;
    }
    uint32_t cell = sk_free_neighbour(&me.population->island->grid, me.body->cell,
                                      sk_creature_stream(me.population));
    if (cell == SK_NO_CELL) {
        sk_kill(me.population, me.slot, SK_CROWDING);
    } else {
        sk_bear(me.population, me.slot, SK_NO_SLOT, cell, me.rules->newborn_energy);
        me.body->energy = me.rules->newborn_energy;
    }
}

static void infect(entity me, int place)
{
    entity host = who_else_is_at(me, place);
    if (!host.mind || same_code(me, host)) {
        return;
    }
    if (host.mind->immune) {
        me.population->counters[SK_PROGRAM_INFECTIONS_RESISTED]++;
    } else if ((int32_t)me.mind->length <= host.rules->max_length &&
               sk_random_chance(sk_creature_stream(me.population), me.rules->infection_chance)) {
        host.mind->length = me.mind->length;
        host.mind->position = 0;
        memcpy(host.mind->code, me.mind->code, me.mind->length);
        sk_creature_settle(host.population->species, sk_creature_at(host.population, host.slot));
        me.population->counters[SK_PROGRAM_INFECTIONS]++;
    }
}

static void inform(entity me)
{
    for (int place = 1; place <= 8; place++) {
        entity other = who_else_is_at(me, place);
        if (other.mind) {
            other.mind->reg = me.mind->reg;
        }
    }
}

static void change_the_world(entity me, const char *name, int reg, int mem)
{
    if (IS(name, "ENE")) {
        gather(me, reg);
    } else if (IS(name, "MOV") && reg != 0) {
        move(me, reg);
    } else if (IS(name, "ATK") && reg != 0) {
        attack(me, reg);
    } else if (IS(name, "VIR") && reg != 0) {
        infect(me, reg);
    } else if (IS(name, "REP")) {
        divide(me);
    } else if (IS(name, "INF")) {
        inform(me);
    } else if (IS(name, "WSI")) {
        me.population->island->grid.mark[me.body->cell] = (uint8_t)reg;
    }
    me.mind->mem = (uint8_t)(IS(name, "SWP") || IS(name, "WME") ? reg : mem);
    me.mind->immune = IS(name, "IMM");
}

static int next_reg(entity me, const char *name, int reg, int mem)
{
    int rights = IS(name, "TRR") ? 1 : IS(name, "TRN") ? 4 : IS(name, "TRL") ? 7 : 0;
    for (; reg != 0 && rights > 0; rights--) {
        reg = right_of(reg);
    }
    if (name[0] == 'L') {
        reg = search(me, name + 1);
    } else if (name[0] == 'C') {
        reg = reg != 0 && passes(me, name + 1, reg) ? reg : 0;
    } else if (strncmp(name, "TO", 2) == 0) {
        reg = name[2] - '0';
    } else if (IS(name, "RND")) {
        reg = (int)sk_random_below(sk_creature_stream(me.population), 9);
    } else if (IS(name, "SWP") || IS(name, "RME")) {
        reg = mem;
    } else if (IS(name, "RSI")) {
        reg = me.population->island->grid.mark[me.body->cell] % 9;
    }
    return reg;
}

static int next_position(const sk_program_mind *mind, const char *name, int reg, int mem)
{
    bool skips = (IS(name, "IF0") && reg != 0) || (IS(name, "IFN") && reg == 0) ||
                 (IS(name, "IFE") && reg != mem) || (IS(name, "IFD") && reg == mem);
    int position = mind->position + 1 + skips;
    position += IS(name, "GOF") ? reg : IS(name, "GOB") ? -reg : 0;
    while (position < 0) {
        position += (int)mind->length;
    }
    return position % (int)mind->length;
}

static void take_turn(entity me)
{
    me.body->activity = SK_RESTING;
    for (uint32_t done = 0; done < me.mind->length && !sk_is_gone(me.body); done++) {
        uint8_t command = me.mind->code[me.mind->position];
        const char *name = sk_mnemonics[command];
        int reg = me.mind->reg, mem = me.mind->mem;
        me.population->counters[sk_program_use_of(command)]++;
        me.population->counters[SK_PROGRAM_INSTRUCTIONS]++;
        char first = sk_mnemonics[command][0];
        me.population->counters[SK_PROGRAM_SENSOR_READS] +=
            first == 'L' || (first == 'C' && me.mind->reg != 0) || command == SK_RSI;
        change_the_world(me, name, reg, mem);
        me.mind->reg = (uint8_t)next_reg(me, name, reg, mem);
        me.mind->position = (uint16_t)next_position(me.mind, name, reg, mem);
        if (strstr("ENE ATK REP EOT VIR IMM", name)) {
            return;
        }
    }
}

void reference_act(sk_population *population, const uint32_t *slots, uint32_t count)
{
    for (uint32_t i = 0; i < count; i++) {
        entity me = entity_at(population, slots[i]);
        if (me.mind && !sk_is_gone(me.body)) {
            take_turn(me);
        }
    }
}
