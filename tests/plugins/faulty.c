/* A kind with whichever fault its config asks for, for `skerry verify` to find. */
#include <skerry/plugin.h>
#include <stdlib.h>
#include <unistd.h>

enum {
    NONE,
    FORGETS,
    FORGETS_WITHIN,
    RANGE,
    GLOBAL,
    SETTINGS,
    SHARED,
    SHARED_BY_ISLAND,
    PROCESS,
    FAILS
};
static const char *const FAULTS[] = {"none",     "forgets", "forgets_within",   "range",   "global",
                                     "settings", "shared",  "shared_by_island", "process", "fails",
                                     NULL};

typedef struct {
    int32_t fault;
    uint32_t calls;
} settings;

typedef struct {
    uint8_t last_way, turns;
} memory;

typedef struct {
    int32_t stride;
    int32_t clock;
    memory past;
    int32_t doodle; /* never stored, and never read */
} mind;

static const sk_field FIELDS[] = {
    {SK_FIELD(settings, fault, SK_CHOICE), "\"none\"", "What is wrong.", .choices = FAULTS}, {0}};

static int32_t fault_of(const sk_species *species)
{
    return ((const settings *)sk_settings_of(species))->fault;
}

static sk_status configure(sk_species *species, const sk_model *model, sk_error *error)
{
    (void)model, (void)error;
    sk_species_require(species, (sk_needs){.mind_size = sizeof(mind)});
    return SK_OK;
}

/* The pause makes it all but certain that another thread writes in between. */
static uint32_t through(volatile uint32_t *place, uint32_t value)
{
    *place = value;
    usleep(100);
    return *place;
}

static uint32_t twist(const sk_population *population, uint32_t first)
{
    static uint32_t calls, shared[8], first_tick;
    uint32_t island = sk_island_index(population);
    switch (fault_of(sk_species_of(population))) {
    case GLOBAL:
        return ++calls / 7;
    case SETTINGS:
        return ++((settings *)sk_settings_of(sk_species_of(population)))->calls / 7;
    case SHARED:
        return through(shared, island);
    case SHARED_BY_ISLAND:
        return through(shared + island, first / 128);
    case PROCESS:
        return first_tick = first_tick ? first_tick : (uint32_t)sk_tick_of(population);
    case FAILS:
        if (island == 3 && sk_tick_of(population) == 15 && getenv("FAULTY_FAILS")) {
            sk_hook_fail("the ants of island %u are lost", island);
        }
        return 0;
    default:
        return 0;
    }
}

static void think(sk_population *population, uint32_t first, uint32_t end)
{
    uint32_t extra = twist(population, first);
    for (uint32_t slot = first; slot < end; slot++) {
        mind *self = sk_mind_at(population, slot);
        self->clock = (self->clock + self->stride) % 100;
        self->past.turns++;
        self->past.last_way = (uint8_t)((self->past.last_way + self->clock + extra) % 8);
        self->doodle = self->clock;
    }
}

static void act(sk_population *population, const uint32_t *slots, uint32_t count)
{
    for (uint32_t i = 0; i < count; i++) {
        const mind *self = sk_mind_at(population, slots[i]);
        sk_step(population, slots[i], self->past.last_way);
    }
}

static int32_t reach(const sk_species *species, int32_t speed, int32_t sight)
{
    (void)species, (void)speed, (void)sight;
    return 1;
}

static void found(const sk_species *species, sk_creature child, sk_random *random)
{
    (void)species;
    ((mind *)child.mind)->stride = 1 + (int32_t)sk_random_below(random, 9);
}

static void inherit(const sk_species *species, sk_creature child, const sk_creature *mother,
                    const sk_creature *father, sk_random *random)
{
    (void)mother, (void)father;
    found(species, child, random);
}

static void visit(const sk_species *species, void *whole, sk_section section, sk_codec *codec)
{
    mind *self = whole;
    if (section == SK_GENOME) {
        SK_VISIT(codec, "stride", &self->stride, 1, 9);
    }
    if (section != SK_STATE) {
        return;
    }
    if (fault_of(species) != FORGETS) {
        SK_VISIT(codec, "clock", &self->clock, 0, fault_of(species) == RANGE ? 20 : 99);
    }
    if (fault_of(species) != FORGETS_WITHIN) {
        SK_VISIT(codec, "last_way", &self->past.last_way, 0, 7);
    }
    SK_VISIT(codec, "turns", &self->past.turns, 0, 255);
}

static const sk_kind FAULTY = {
    .name = "faulty",
    .help = "It walks in patterns.",
    .abilities = SK_CAN_STAND | SK_CAN_CLONE,
    .fields = FIELDS,
    .settings_size = sizeof(settings),
    .configure = configure,
    .think = think,
    .act = act,
    .reach = reach,
    .found = found,
    .inherit = inherit,
    .visit = visit,
};

SK_PLUGIN(.name = "faulty", .version = "1", .kinds = (const sk_kind *const[]){&FAULTY, NULL});
