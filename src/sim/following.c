#include "sim/following.h"

#include <stdlib.h>

#include "base/maths.h"
#include "sim/everybody.h"
#include "sim/observers.h"
#include "world/coast.h"
#include "world/diary.h"
#include "world/senses.h"
#include "world/visit.h"

void sk_follow(sk_simulation *live, int64_t id)
{
    if (live->diary && live->diary->id != id) {
        sk_buffer_free(&live->diary->entries);
        free(live->diary);
        live->diary = NULL;
    }
    if (!live->diary && id >= 0) {
        live->diary = sk_alloc(1, sizeof *live->diary);
        live->diary->id = id;
    }
    sk_observers_connect(live);
}

static void put_number(cJSON *object, const char *key, double value)
{
    sk_json_put(object, key, sk_json_number(value));
}

static void put_name(cJSON *object, const char *key, const char *name)
{
    sk_json_put(object, key, name ? sk_json_text(name) : sk_json_null());
}

static const char *plant_on(const sk_island *island, uint32_t cell)
{
    int plant = sk_cell_plant(&island->grid, cell);
    return plant < 0 ? NULL : island->model->plant_names[plant];
}

static const char *thing_on(const sk_island *island, uint32_t cell)
{
    uint8_t content = cell == SK_NO_CELL ? 0 : island->grid.content[cell];
    if (content & SK_CREATURE) {
        return island->model->species_names[sk_ref_species(island->grid.occupant[cell])];
    }
    if (content & (SK_WATER | SK_ROCK)) {
        return content & SK_WATER ? "water" : "rock";
    }
    return content ? plant_on(island, cell) : NULL;
}

static void put_distance(cJSON *senses, const char *key, const sk_grid *grid, uint32_t from,
                         uint32_t to)
{
    sk_json_put(senses, key,
                to == SK_NO_CELL ? sk_json_null()
                                 : sk_json_number(sk_cell_distance(grid, from, to)));
}

/* What is there to be sensed. Each kind takes in its own part of this. */
static cJSON *senses_of(const sk_population *population, uint32_t slot)
{
    const sk_island *island = population->island;
    const sk_grid *grid = &island->grid;
    const sk_body *body = sk_body_at(population, slot);
    uint32_t here = body->cell;
    int32_t sight = (int32_t)sk_max(1, (int64_t)(sk_traits_at(population, slot)[SK_SIGHT] + 0.5F));
    uint32_t ahead = sk_look(grid, here, body->heading, (uint32_t)sight).cell;
    uint32_t food = sk_nearest_plant(grid, here, sight, population->species->plant_diet, 0);
    uint32_t other = sk_nearest_creature(grid, here, sight, UINT32_MAX, 0);
    cJSON *senses = sk_json_object();
    put_name(senses, "underfoot", plant_on(island, here));
    put_name(senses, "ahead", thing_on(island, ahead));
    put_distance(senses, "ahead_distance", grid, here, ahead);
    put_name(senses, "nearest_plant", food == SK_NO_CELL ? NULL : plant_on(island, food));
    put_distance(senses, "plant_distance", grid, here, food);
    put_name(senses, "nearest_creature", thing_on(island, other));
    put_distance(senses, "creature_distance", grid, here, other);
    put_number(senses, "neighbours", __builtin_popcount(sk_top_bits(sk_surroundings(grid, here))));
    put_number(senses, "temperature", sk_temperature_at(island, here));
    put_number(senses, "light", island->weather.light);
    return senses;
}

static void print_creature(sk_population *population, uint32_t slot, sk_buffer *out)
{
    sk_buffer_print(out, "\"creature\":");
    sk_creature_print(population, slot, out);
    sk_buffer_print(out, ",");
}

static void print_traveller(const sk_somebody *one, cJSON *about, sk_buffer *out)
{
    const sk_ticket *ticket = &one->deme->harbour.inbound[one->slot].ticket;
    sk_population aboard;
    sk_somebody_unpack(one, &aboard);
    print_creature(&aboard, 0, out);
    sk_population_free(&aboard);
    cJSON *voyage = sk_json_put(about, "voyage", sk_json_object());
    put_number(voyage, "origin", ticket->from);
    put_number(voyage, "to", ticket->to);
    put_number(voyage, "landing", ticket->landing);
}

typedef struct {
    sk_somebody found; /* until it is, it has an id and no deme */
    cJSON *parents, *young;
} family;

static void meet_self(void *context, const sk_somebody *one)
{
    family *self = context;
    if (one->life.id == self->found.life.id) {
        self->found = *one;
    }
}

static void meet_relative(void *context, const sk_somebody *one)
{
    const family *self = context;
    const sk_life *ours = &self->found.life, *theirs = &one->life;
    if (theirs->mother == ours->id || theirs->father == ours->id) {
        cJSON_AddItemToArray(self->young, sk_json_number((double)theirs->id));
    } else if (theirs->id == ours->mother || theirs->id == ours->father) {
        cJSON_AddItemToArray(self->parents, sk_json_number((double)theirs->id));
    }
}

static cJSON *describe(const sk_diary_entry *entry, const sk_model *model)
{
    static const char *const happenings[SK_HAPPENINGS] = {"born",   "bore",   "ate",    "bit",
                                                          "bitten", "sailed", "landed", "died"};
    static const char *const fates[] = {"age",         "starvation",  "poison",     "attack",
                                        "crowding",    "disease",     "event",      "drowning",
                                        "inviability", "lost_at_sea", "turned_away"};
    _Static_assert(SK_COUNT(fates) == SK_FATES, "each cause of death has a name");
    sk_happening what = entry->what;
    cJSON *told = sk_json_object();
    put_number(told, "tick", (double)entry->tick);
    put_name(told, "what", happenings[what]);
    put_number(told, "island", what == SK_SAILED ? (uint32_t)entry->which : entry->island);
    if (what == SK_ATE || what == SK_BIT || what == SK_WAS_BITTEN) {
        put_number(told, "energy", entry->energy);
    }
    if (what == SK_BORE || what == SK_BIT || what == SK_WAS_BITTEN) {
        put_number(told, "other", (double)entry->other);
    }
    if (what == SK_ATE) {
        put_name(told, "plant", model->plant_names[entry->which]);
    } else if (what == SK_BIT && entry->which >= 0) {
        put_name(told, "prey", model->species_names[entry->which]);
    } else if (what == SK_DIED) {
        put_name(told, "cause", fates[entry->which]);
    }
    return told;
}

static cJSON *take_diary(sk_diary *diary, const sk_model *model)
{
    cJSON *list = sk_json_array();
    const sk_diary_entry *entries = (const sk_diary_entry *)diary->entries.data;
    for (size_t i = 0; i < diary->entries.size / sizeof *entries; i++) {
        cJSON_AddItemToArray(list, describe(&entries[i], model));
    }
    diary->entries.size = 0;
    return list;
}

void sk_following_print(sk_simulation *live, sk_buffer *out)
{
    cJSON *about = sk_json_object();
    cJSON *living = sk_json_put(about, "living", sk_json_object());
    family kin = {{{live->diary->id, SK_NOBODY, SK_NOBODY}}};
    kin.parents = sk_json_put(living, "parents", sk_json_array());
    kin.young = sk_json_put(living, "young", sk_json_array());
    sk_for_everybody(&live->sim, meet_self, &kin);
    sk_for_everybody(&live->sim, meet_relative, &kin);
    sk_json_put(about, "diary", take_diary(live->diary, &live->sim.plan->model));
    const sk_somebody *one = &kin.found;
    sk_buffer_print(out, "{");
    if (one->population) {
        print_creature(one->population, one->slot, out);
    } else if (one->deme) {
        print_traveller(one, about, out);
    }
    if (one->population && sk_species_can(one->population->species, SK_CAN_STAND)) {
        sk_json_put(about, "senses", senses_of(one->population, one->slot));
    }
    for (const cJSON *member = about->child; member; member = member->next) {
        sk_buffer_print(out, "\"%s\":", member->string);
        sk_json_write(out, member, false);
        sk_buffer_print(out, "%s", member->next ? "," : "}");
    }
    cJSON_Delete(about);
}
