/* The calls of skerry/descent.h. */
#include <stdlib.h>
#include <string.h>

#include "run/live_call.h"
#include "sim/observers.h"
#include "skerry/descent.h"

/* A call's arguments and results. */
typedef struct {
    sk_simulation *live, *branch;
    const char *species;
    int64_t number;
    const int64_t *ids;
    size_t count;
    sk_table **table;
    sk_buffer out;
} call;

static sk_status perform(sk_work *work, call *self, sk_error *error)
{
    const sk_simulation *live = self->live;
    if (self->table) {
        *self->table = NULL;
    }
    if (sk_live_check_sound(live, error) != SK_OK) {
        return error->status;
    }
    if (!live->is_replay || live->sim.count != live->sim.plan->model.island_count) {
        return sk_fail(error, SK_BAD_INPUT, "descent is followed in a replay of all the islands");
    }
    if (self->table && !live->pedigree) {
        return sk_fail(error, SK_BAD_INPUT, "the replay keeps no pedigree");
    }
    return sk_try(work, self, error);
}

static sk_status keep_pedigree(void *context, sk_error *error)
{
    call *self = context;
    sk_simulation *live = self->live;
    const sk_model *model = &live->sim.plan->model;
    for (uint32_t s = 0; s < model->species_count; s++) {
        if (strcmp(model->species_names[s], self->species) == 0) {
            sk_pedigree *pedigree = sk_pedigree_new(&live->sim, s);
            sk_pedigree_free(live->pedigree);
            live->pedigree = pedigree;
            sk_observers_connect(live);
            return SK_OK;
        }
    }
    return sk_fail(error, SK_BAD_INPUT, "there is no species \"%s\"", self->species);
}

sk_status sk_replay_keep_pedigree(sk_simulation *replay, const char *species, sk_error *error)
{
    return perform(keep_pedigree, &(call){replay, .species = species ? species : ""}, error);
}

static sk_status find_line(void *context, sk_error *error)
{
    call *self = context;
    const sk_simulation *live = self->live;
    return sk_pedigree_line(live->pedigree, &live->sim, self->number, self->table, error);
}

sk_status sk_replay_line(sk_simulation *replay, int64_t id, sk_table **table, sk_error *error)
{
    return perform(find_line, &(call){replay, .number = id, .table = table}, error);
}

static sk_status find_ancestors(void *context, sk_error *error)
{
    call *self = context;
    const sk_simulation *live = self->live;
    if (self->number < live->pedigree->since || self->number > live->sim.tick) {
        return sk_fail(error, SK_BAD_INPUT, "the pedigree is of ticks %lld to %lld, not %lld",
                       (long long)live->pedigree->since, (long long)live->sim.tick,
                       (long long)self->number);
    }
    *self->table = sk_pedigree_ancestors(live->pedigree, &live->sim, self->number);
    return SK_OK;
}

sk_status sk_replay_ancestors(sk_simulation *replay, int64_t tick, sk_table **table,
                              sk_error *error)
{
    return perform(find_ancestors, &(call){replay, .number = tick, .table = table}, error);
}

static sk_status take_genomes(void *context, sk_error *error)
{
    (void)error;
    call *self = context;
    sk_observe_genomes(self->live, self->ids, self->count, &self->out);
    return SK_OK;
}

sk_status sk_replay_genomes(sk_simulation *replay, const int64_t *ids, size_t count, char **json,
                            sk_error *error)
{
    call self = {replay, .ids = ids, .count = ids ? count : 0};
    return sk_give_text(perform(take_genomes, &self, error), &self.out, json);
}

static sk_status branch_off(void *context, sk_error *error)
{
    call *self = context;
    sk_simulation *live = self->live, next = {0};
    if (sk_live_check_sound(self->branch, error) != SK_OK ||
        sk_live_branch(&next, live, self->branch->config, error) != SK_OK) {
        sk_live_free(&next);
        return error->status;
    }
    sk_observers_move(&next, live);
    sk_live_free(live);
    *live = next;
    return SK_OK;
}

sk_status sk_replay_branch(sk_simulation *replay, sk_simulation *branch, sk_error *error)
{
    return perform(branch_off, &(call){replay, branch}, error);
}
