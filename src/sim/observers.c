#include "sim/observers.h"

#include <stdlib.h>
#include <string.h>

#include "sim/everybody.h"
#include "world/diary.h"
#include "world/genome_log.h"

/* A simulation that is no replay has none, and its log is its own. */
void sk_observers_connect(const sk_simulation *live)
{
    for (uint32_t d = 0; live->is_replay && d < live->sim.count; d++) {
        sk_island *island = &live->sim.demes[d].island;
        island->diary = live->diary;
        island->genome_log = live->genome_log;
        island->logs_descent = live->diary || live->pedigree;
    }
}

void sk_observers_feed(sk_simulation *live)
{
    if (live->pedigree) {
        sk_pedigree_extend(live->pedigree, &live->sim);
    }
    for (uint32_t d = 0; (live->diary || live->pedigree) && d < live->sim.count; d++) {
        sk_island *island = &live->sim.demes[d].island;
        if (live->diary) {
            sk_diary_take_descents(island);
        }
        sk_birth_log_clear(&island->log);
    }
}

void sk_observers_move(sk_simulation *to, sk_simulation *from)
{
    to->diary = from->diary;
    to->pedigree = from->pedigree;
    to->genome_log = from->genome_log;
    from->diary = NULL;
    from->pedigree = NULL;
    from->genome_log = NULL;
    sk_observers_connect(to);
}

void sk_observers_free(sk_simulation *live)
{
    if (live->diary) {
        sk_buffer_free(&live->diary->entries);
    }
    free(live->diary);
    sk_pedigree_free(live->pedigree);
    sk_genome_log_free(live->genome_log);
}

typedef struct {
    const sk_genome_log *chosen;
    sk_buffer list; /* each item after a comma */
} listing;

static bool list_part(void *parts, uint32_t place, const char *sort, const char *name)
{
    (void)place;
    cJSON *part = sk_json_array();
    cJSON_AddItemToArray(part, sk_json_text(sort));
    cJSON_AddItemToArray(part, sk_json_text(name));
    cJSON_AddItemToArray(parts, part);
    return false;
}

static void print_parts(const sk_species *species, const void *mind, sk_buffer *out)
{
    void *copy = memcpy(sk_alloc_aligned(1, species->mind_size + 1), mind, species->mind_size);
    cJSON *parts = sk_json_array();
    species->kind->silence(species, copy, list_part, parts);
    sk_buffer_print(out, ",\"parts\":");
    sk_json_write(out, parts, false);
    cJSON_Delete(parts);
    free(copy);
}

static void print_living(const sk_population *population, uint32_t slot, sk_buffer *out)
{
    sk_creature creature = sk_pool_at(&population->living, slot);
    sk_buffer_print(out, ",{\"island\":%u,\"creature\":", population->island->index);
    sk_heritable_print(population->species, creature, out);
    if (population->species->kind->silence) {
        print_parts(population->species, creature.mind, out);
    }
    sk_buffer_print(out, "}");
}

static void list_if_chosen(void *context, const sk_somebody *one)
{
    listing *found = context;
    if (!sk_genome_log_has(found->chosen, one->life.id)) {
        return;
    }
    if (one->population) {
        print_living(one->population, one->slot, &found->list);
        return;
    }
    sk_population aboard;
    sk_somebody_unpack(one, &aboard);
    print_living(&aboard, 0, &found->list);
    sk_population_free(&aboard);
}

/* Frees the items. */
static void add_list(sk_buffer *out, const char *before, sk_buffer *items)
{
    sk_buffer_print(out, "%s[", before);
    if (items->size > 0) {
        sk_buffer_add(out, items->data + 1, items->size - 1);
    }
    sk_buffer_print(out, "]");
    sk_buffer_free(items);
}

void sk_observe_genomes(sk_simulation *live, const int64_t *ids, size_t count, sk_buffer *out)
{
    sk_buffer logged = {0};
    if (live->genome_log) {
        sk_genome_log_print(live->genome_log, &logged);
    }
    sk_genome_log *log = count > 0 ? sk_genome_log_new(ids, count) : NULL;
    sk_genome_log_free(live->genome_log);
    live->genome_log = log;
    sk_observers_connect(live);
    listing found = {log};
    if (log) {
        sk_for_everybody(&live->sim, list_if_chosen, &found);
    }
    add_list(out, "{\"logged\":", &logged);
    add_list(out, ",\"living\":", &found.list);
    sk_buffer_print(out, "}");
}
