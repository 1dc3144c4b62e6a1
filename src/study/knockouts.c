#include "study/knockouts.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "base/hash.h"
#include "base/maths.h"
#include "base/threads.h"
#include "run/stop.h"

/* A part that changes nothing at all in this many trials is tried no more. */
enum { TRIALS_OF_THE_INERT = 2 };

static sk_knockout *add(sk_knockouts *all, sk_knockout knockout)
{
    all->list = sk_reserve(all->list, &all->capacity, all->count + 1, sizeof *all->list);
    all->list[all->count] = knockout;
    return &all->list[all->count++];
}

static sk_knockout *find_sort(sk_knockouts *all, const char *sort)
{
    for (size_t i = 1; i < all->count && all->list[i].silenced == SK_SILENCED_SORT; i++) {
        if (strcmp(all->list[i].sort, sort) == 0) {
            return &all->list[i];
        }
    }
    return NULL;
}

static bool list_sort(void *context, uint32_t place, const char *sort, const char *name)
{
    (void)place;
    (void)name;
    sk_knockouts *all = context;
    sk_knockout *row = find_sort(all, sort);
    if (!row) {
        sort = sk_arena_keep(&all->arena, sk_copy_text(sort));
        row = add(all, (sk_knockout){SK_SILENCED_SORT, sort, ""});
    }
    row->parts++;
    all->list[0].parts++;
    return false;
}

static bool list_part(void *context, uint32_t place, const char *sort, const char *name)
{
    sk_knockouts *all = context;
    name = sk_arena_keep(&all->arena, sk_copy_text(name));
    add(all, (sk_knockout){SK_SILENCED_PART, find_sort(all, sort)->sort, name, place, 1});
    return false;
}

static bool is_silenced(void *context, uint32_t place, const char *sort, const char *name)
{
    (void)name;
    const sk_knockout *row = context;
    return row->silenced != SK_SILENCED_NONE && strcmp(row->sort, sort) == 0 &&
           (row->silenced == SK_SILENCED_SORT || row->place == place);
}

/* A copy of the creature's mind, once the kind has gone over its parts. */
static void *walk_parts(const sk_population *source, uint32_t slot, sk_part_choice *chosen,
                        void *context)
{
    const sk_species *species = source->species;
    void *mind = sk_alloc_aligned(1, species->mind_size + 1);
    memcpy(mind, sk_mind_at(source, slot), species->mind_size);
    species->kind->silence(species, mind, chosen, context);
    return mind;
}

/* What Student's t exceeds by chance once in 1,000 times. Between rows it errs on the high side. */
static double critical_t(uint32_t freedom)
{
    static const double few[] = {318.309, 22.328, 10.215, 7.174, 5.894, 5.208, 4.786, 4.501,
                                 4.297,   4.144,  4.025,  3.930, 3.852, 3.788, 3.733, 3.687,
                                 3.646,   3.611,  3.580,  3.552, 3.528, 3.505, 3.485, 3.467,
                                 3.451,   3.435,  3.422,  3.409, 3.397, 3.386};
    return freedom <= SK_COUNT(few) ? few[freedom - 1]
           : freedom < 60           ? few[SK_COUNT(few) - 1]
           : freedom < 120          ? 3.232
                                    : 3.160;
}

static double difference(const sk_outcome *silenced, const sk_outcome *intact)
{
    return (double)(silenced->energy_gained - intact->energy_gained) /
           (double)sk_max(1, intact->creatures);
}

static void add_outcome(sk_outcome *total, const sk_outcome *outcome)
{
    for (size_t i = 0; i < sizeof *total / sizeof(int64_t); i++) {
        ((int64_t *)total)[i] += ((const int64_t *)outcome)[i];
    }
}

static void judge(sk_knockout *row, const sk_outcome *outcomes, const sk_outcome *intact,
                  uint32_t repeats)
{
    double sum = 0, squares = 0;
    for (uint32_t r = 0; r < repeats; r++) {
        add_outcome(&row->total, &outcomes[r]);
        sum += difference(&outcomes[r], &intact[r]);
    }
    row->effect = sum / repeats;
    for (uint32_t r = 0; r < repeats; r++) {
        double deviation = difference(&outcomes[r], &intact[r]) - row->effect;
        squares += deviation * deviation;
    }
    row->error = sqrt(squares / (repeats - 1) / repeats);
    row->matters = repeats > 1 && -row->effect > critical_t(repeats - 1) * row->error;
}

typedef struct {
    const sk_trial *trial;
    uint32_t slot, repeats;
    sk_outcome *intact; /* for each repeat */
    sk_knockout *rows;
} study;

/* The first trial was made without fault, and the rest differ in nothing that is checked. */
static sk_outcome run_trial(const study *self, const void *mind, uint32_t repeat)
{
    sk_trial trial = *self->trial;
    trial.subject = &(sk_subject){self->slot, mind};
    trial.repeat = repeat;
    sk_garden *garden = NULL;
    sk_error error;
    if (sk_garden_make(&trial, &garden, &error) != SK_OK) {
        sk_fatal("%s", error.message);
    }
    sk_outcome outcome = sk_garden_live(garden);
    sk_garden_free(garden);
    return outcome;
}

static sk_status check_trial(const study *self, sk_error *error)
{
    sk_trial trial = *self->trial;
    trial.subject = &(sk_subject){self->slot, sk_mind_at(trial.source, self->slot)};
    sk_garden *garden = NULL;
    sk_status status = sk_garden_make(&trial, &garden, error);
    sk_garden_free(garden);
    return status;
}

static void try_intact(void *context, uint32_t repeat, sk_thread *thread)
{
    (void)thread;
    const study *self = context;
    self->intact[repeat] = run_trial(self, sk_mind_at(self->trial->source, self->slot), repeat);
}

static void try_row(void *context, uint32_t item, sk_thread *thread)
{
    (void)thread;
    const study *self = context;
    sk_knockout *row = &self->rows[item];
    void *mind = walk_parts(self->trial->source, self->slot, is_silenced, row);
    sk_outcome *outcomes = sk_copy(self->intact, self->repeats * sizeof *outcomes);
    bool differs = false;
    row->trials = row->silenced == SK_SILENCED_NONE ? self->repeats : 0;
    while (row->trials < self->repeats && (differs || row->trials < TRIALS_OF_THE_INERT) &&
           !sk_stop_requested()) {
        uint32_t r = row->trials++;
        outcomes[r] = run_trial(self, mind, r);
        differs |= memcmp(&outcomes[r], &self->intact[r], sizeof *outcomes) != 0;
    }
    judge(row, outcomes, self->intact, self->repeats);
    free(outcomes);
    free(mind);
}

static void count_parts_that_matter(sk_knockouts *all)
{
    for (sk_knockout *row = all->list; row < all->list + all->count; row++) {
        if (row->silenced == SK_SILENCED_PART && row->matters) {
            row->parts_that_matter = 1;
            find_sort(all, row->sort)->parts_that_matter++;
            all->list[0].parts_that_matter++;
        }
    }
}

static void share_out(study *self, void (*work)(void *, uint32_t, sk_thread *), size_t count,
                      int threads)
{
    sk_job job = {work, self, (uint32_t)count, 1};
    sk_threads_run((uint32_t)sk_min(threads, (int64_t)count), &job, NULL);
}

sk_status sk_knockouts_try(const sk_trial *trial, uint32_t slot, int threads, sk_knockouts *result,
                           sk_error *error)
{
    *result = (sk_knockouts){0};
    study self = {trial, slot, (uint32_t)trial->options->repeats};
    if (check_trial(&self, error) != SK_OK) {
        return error->status;
    }
    add(result, (sk_knockout){SK_SILENCED_NONE, "", ""});
    free(walk_parts(trial->source, slot, list_sort, result));
    free(walk_parts(trial->source, slot, list_part, result));
    self.rows = result->list;
    self.intact = sk_arena_alloc(&result->arena, self.repeats, sizeof *self.intact);
    share_out(&self, try_intact, self.repeats, threads);
    share_out(&self, try_row, result->count, threads);
    count_parts_that_matter(result);
    return sk_trials_check_stop(error);
}

void sk_knockouts_free(sk_knockouts *knockouts)
{
    free(knockouts->list);
    sk_arena_free(&knockouts->arena);
}

uint32_t *sk_knockouts_draw_subjects(const sk_assay_options *options, const sk_population *source,
                                     uint32_t *count)
{
    const sk_island *island = source->island;
    const uint64_t key[] = {options->seed, island->model->seed};
    sk_random random = sk_random_keyed(sk_hash(key, sizeof key, 0), island->index,
                                       source->species->index, "subjects");
    uint32_t *slots = sk_alloc(source->living.count, sizeof *slots);
    *count = sk_trial_candidates(source, options->natives, &random, slots);
    return slots;
}
