#include "sim/pedigree.h"

#include <stdlib.h>
#include <string.h>

#include "sim/ancestors.h"
#include "sim/everybody.h"

/* Pruning goes over the living and over all that was kept. These make that a small share of the
 * work of adding the entries. */
enum { LEAST_BETWEEN_PRUNINGS = 4096, BIRTHS_A_CREATURE = 8 };

/* The living of some species. */
typedef struct {
    uint64_t species;
    sk_ancestors ids;
    double generations; /* their sum */
    sk_life latest;     /* of the highest generation, and of those the lowest id */
} survivors;

static void meet(void *context, const sk_somebody *one)
{
    survivors *all = context;
    const sk_life *life = &one->life, *latest = &all->latest;
    if (!(all->species >> one->species & 1)) {
        return;
    }
    if (all->ids.count == 0 || life->generation > latest->generation ||
        (life->generation == latest->generation && life->id < latest->id)) {
        all->latest = *life;
    }
    sk_ancestors_get(&all->ids, life->id);
    all->generations += life->generation;
}

static survivors survivors_of(const sk_sim *sim, uint64_t species)
{
    survivors all = {species};
    sk_ancestors_init(&all.ids);
    sk_for_everybody(sim, meet, &all);
    return all;
}

/* If the entry is that of one of those sought, its parent is sought in its place. */
static bool follow(sk_ancestors *sought, const sk_pedigree_entry *entry)
{
    if (!sk_ancestors_take(sought, entry->id, &(sk_ancestor){0})) {
        return false;
    }
    if (entry->parent != SK_NOBODY) {
        sk_ancestors_get(sought, entry->parent);
    }
    return true;
}

/* Keeps only the entries from `first` on. */
static void drop_before(sk_pedigree *pedigree, size_t first)
{
    pedigree->count -= first;
    if (first > 0) {
        memmove(pedigree->entries, pedigree->entries + first,
                pedigree->count * sizeof *pedigree->entries);
    }
}

static void prune(sk_pedigree *pedigree, const sk_sim *sim)
{
    survivors all = survivors_of(sim, pedigree->kin);
    size_t living = all.ids.count, first = pedigree->count;
    for (size_t i = pedigree->count; i-- > 0;) {
        if (follow(&all.ids, &pedigree->entries[i])) {
            pedigree->entries[--first] = pedigree->entries[i];
        }
    }
    sk_ancestors_free(&all.ids);
    drop_before(pedigree, first);
    pedigree->prune_at = 2 * pedigree->count + BIRTHS_A_CREATURE * living + LEAST_BETWEEN_PRUNINGS;
}

sk_pedigree *sk_pedigree_new(const sk_sim *sim, uint32_t species)
{
    const sk_model *model = &sim->plan->model;
    sk_pedigree *pedigree = sk_alloc(1, sizeof *pedigree);
    pedigree->species = species;
    pedigree->since = sim->tick;
    for (uint32_t s = 0; s < model->species_count; s++) {
        pedigree->kin |= (uint64_t)(model->species[s].kind == model->species[species].kind) << s;
    }
    return pedigree;
}

void sk_pedigree_free(sk_pedigree *pedigree)
{
    if (pedigree) {
        free(pedigree->entries);
    }
    free(pedigree);
}

static void add_log(sk_pedigree *pedigree, const sk_island *island)
{
    const sk_descent *descents = (const sk_descent *)island->log.descents.data;
    size_t count = sk_birth_log_count(&island->log);
    pedigree->entries = sk_reserve(pedigree->entries, &pedigree->capacity, pedigree->count + count,
                                   sizeof *pedigree->entries);
    for (size_t i = 0; i < count; i++) {
        const sk_descent *one = &descents[i];
        if (pedigree->kin >> one->species & 1) {
            pedigree->entries[pedigree->count++] =
                (sk_pedigree_entry){one->id, one->mother, one->tick, island->index, one->origin};
        }
    }
}

/* Nobody lives on two islands in one stretch, so their order does not matter. */
void sk_pedigree_extend(sk_pedigree *pedigree, const sk_sim *sim)
{
    for (uint32_t d = 0; d < sim->count; d++) {
        add_log(pedigree, &sim->demes[d].island);
    }
    if (pedigree->count >= pedigree->prune_at) {
        prune(pedigree, sim);
    }
}

static sk_status choose_survivor(const sk_pedigree *pedigree, const sk_sim *sim, int64_t *id,
                                 sk_error *error)
{
    const char *name = sim->plan->model.species_names[pedigree->species];
    survivors all = survivors_of(sim, UINT64_C(1) << pedigree->species);
    sk_status status = SK_OK;
    if (all.ids.count == 0) {
        status =
            sk_fail(error, SK_BAD_INPUT, "no %s is alive at tick %lld", name, (long long)sim->tick);
    } else if (*id < 0) {
        *id = all.latest.id;
    } else if (!sk_ancestors_take(&all.ids, *id, &(sk_ancestor){0})) {
        status = sk_fail(error, SK_BAD_INPUT, "no %s with id %lld is alive at tick %lld", name,
                         (long long)*id, (long long)sim->tick);
    }
    sk_ancestors_free(&all.ids);
    return status;
}

static int64_t *add_column(sk_table *table, const char *name, size_t count)
{
    return sk_table_add(table, name, SK_I64, 1, &count, NULL)->values;
}

static sk_table *tabulate_line(const sk_buffer *backwards, int64_t start, size_t held)
{
    const sk_pedigree_entry *entries = (const sk_pedigree_entry *)backwards->data;
    size_t count = backwards->size / sizeof *entries;
    cJSON *attributes = sk_json_object();
    sk_json_put(attributes, "start", sk_json_number((double)start));
    sk_json_put(attributes, "held", sk_json_number((double)held));
    sk_table *table = sk_table_new(attributes);
    int64_t *ids = add_column(table, "id", count), *parents = add_column(table, "parent", count),
            *ticks = add_column(table, "tick", count),
            *islands = add_column(table, "island", count),
            *origins = add_column(table, "origin", count);
    for (size_t i = 0; i < count; i++) {
        const sk_pedigree_entry *entry = &entries[count - 1 - i];
        ids[i] = entry->id;
        parents[i] = entry->parent;
        ticks[i] = entry->tick;
        islands[i] = entry->island;
        origins[i] = entry->origin;
    }
    return table;
}

sk_status sk_pedigree_line(const sk_pedigree *pedigree, const sk_sim *sim, int64_t id,
                           sk_table **table, sk_error *error)
{
    if (choose_survivor(pedigree, sim, &id, error) != SK_OK) {
        return error->status;
    }
    sk_buffer backwards = {0};
    for (size_t i = pedigree->count; i-- > 0 && id != SK_NOBODY;) {
        if (pedigree->entries[i].id == id) {
            sk_buffer_add(&backwards, &pedigree->entries[i], sizeof *pedigree->entries);
            id = pedigree->entries[i].parent;
        }
    }
    *table = tabulate_line(&backwards, id, pedigree->count);
    sk_buffer_free(&backwards);
    return SK_OK;
}

static void forget_until(sk_pedigree *pedigree, int64_t tick)
{
    size_t first = pedigree->count;
    for (size_t i = pedigree->count; i-- > 0;) {
        if (pedigree->entries[i].tick > tick) {
            pedigree->entries[--first] = pedigree->entries[i];
        }
    }
    drop_before(pedigree, first);
    pedigree->since = tick;
}

sk_table *sk_pedigree_ancestors(sk_pedigree *pedigree, const sk_sim *sim, int64_t tick)
{
    survivors all = survivors_of(sim, UINT64_C(1) << pedigree->species);
    cJSON *attributes = sk_json_object();
    sk_json_put(attributes, "survivors", sk_json_number((double)all.ids.count));
    sk_json_put(attributes, "generations", sk_json_number(all.generations));
    forget_until(pedigree, tick);
    for (size_t i = pedigree->count; i-- > 0;) {
        follow(&all.ids, &pedigree->entries[i]);
    }
    sk_table *table = sk_table_new(attributes);
    int64_t *ids = add_column(table, "id", all.ids.count);
    for (size_t at = 0; at < all.ids.capacity; at++) {
        if (all.ids.places[at].id >= 0) {
            *ids++ = all.ids.places[at].id;
        }
    }
    sk_ancestors_free(&all.ids);
    return table;
}
