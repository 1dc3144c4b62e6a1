#include "run/tree_sequence.h"

#include <stdlib.h>
#include <string.h>

#include "base/maths.h"
#include "formats/file.h"
#include "sim/genealogy_table.h"
#include "store/columns.h"

void sk_tracing_free(sk_tracing *tracing)
{
    sk_genealogy_free(&tracing->genealogy);
    sk_folder_free(&tracing->folder);
    sk_source_close(&tracing->source);
    sk_segment_free(&tracing->segment);
    sk_buffer_free(&tracing->batches);
}

static const sk_genome *genome_of(const sk_tracing *self)
{
    return &self->source.config.plan.model.species[self->species].genome;
}

static bool has_checkpoint(const sk_tracing *self, int64_t tick)
{
    char *path = sk_folder_checkpoint(&self->folder, tick);
    bool exists = sk_file_exists(path);
    free(path);
    return exists;
}

static sk_status open_checkpoint(sk_tracing *self, int64_t tick, sk_error *error)
{
    const char *path =
        sk_arena_keep(&self->folder.arena, sk_folder_checkpoint(&self->folder, tick));
    return sk_source_open_file(&self->source, path, error);
}

/* Without a checkpoint at the tick, the source has only a config. */
static sk_status open_run(sk_tracing *self, sk_error *error)
{
    int32_t end = 0;
    sk_folder_init(&self->folder, self->options->run);
    if (sk_folder_read_end(&self->folder, &end, error) != SK_OK) {
        return error->status;
    }
    size_t count = 0;
    const int64_t *ticks =
        sk_arena_keep(&self->folder.arena, sk_folder_list_checkpoints(&self->folder, &count));
    if (self->options->tick < 0 && count == 0) {
        return sk_fail(error, SK_BAD_INPUT, "%s has no checkpoint yet", self->folder.root);
    }
    self->tick = self->options->tick < 0 ? ticks[0] : self->options->tick;
    if (has_checkpoint(self, self->tick)) {
        return open_checkpoint(self, self->tick, error);
    }
    sk_config_source given = {self->folder.config, .default_islands = 1};
    return sk_config_load(&self->source.config, &given, error);
}

static sk_status check_logged(const sk_tracing *self, sk_error *error)
{
    if (!self->source.config.output.trees) {
        return sk_fail(error, SK_BAD_INPUT,
                       "%s did not log its breakpoints; output.trees asks for them",
                       self->folder.root);
    }
    return SK_OK;
}

static sk_status choose_species(sk_tracing *self, sk_error *error)
{
    const sk_model *model = &self->source.config.plan.model;
    const char *name = self->options->species;
    if (!name && model->species_count > 1) {
        return sk_fail(error, SK_BAD_INPUT, "the run has several species; name one");
    }
    if (name && sk_source_find_species(&self->source, name, &self->species, error) != SK_OK) {
        return error->status;
    }
    if (genome_of(self)->chromosome_count == 0) {
        return sk_fail(error, SK_BAD_INPUT, "%s has no `chromosomes`, so it has no tree sequence",
                       model->species_names[self->species]);
    }
    return SK_OK;
}

/* The samples. */

typedef struct {
    int64_t id;
    int32_t island;
} sample;

static void add_sample(sk_buffer *samples, int64_t id, uint32_t island)
{
    *(sample *)sk_buffer_extend(samples, sizeof(sample)) = (sample){id, (int32_t)island};
}

static sk_status list_from_checkpoint(sk_tracing *self, sk_buffer *samples, sk_error *error)
{
    sk_status status = SK_OK;
    for (uint32_t i = 0; i < self->source.config.plan.model.island_count && status == SK_OK; i++) {
        sk_deme deme;
        status = sk_source_read(&self->source, i, &deme, error);
        const sk_pool *living = &deme.island.populations[self->species].living;
        for (uint32_t slot = 0; status == SK_OK && slot < living->count; slot++) {
            add_sample(samples, living->lives[slot].id, i);
        }
        sk_deme_free(&deme);
    }
    return status;
}

static sk_status list_from_snapshot(sk_tracing *self, sk_buffer *samples, sk_error *error)
{
    static const sk_column columns[] = {{"id", SK_I64}, {"island", SK_I32}, {"species", SK_U8}};
    const char *path =
        sk_arena_keep(&self->folder.arena, sk_folder_snapshot(&self->folder, self->tick));
    if (!sk_file_exists(path)) {
        return sk_fail(error, SK_BAD_INPUT, "%s has no checkpoint or snapshot at tick %lld",
                       self->folder.root, (long long)self->tick);
    }
    sk_table *table = NULL;
    if (sk_columns_read(path, SK_SNAPSHOT_FORMAT, (sk_columns){columns, SK_COUNT(columns)}, &table,
                        error) != SK_OK) {
        return error->status;
    }
    const sk_array *arrays = table->arrays;
    size_t rows = arrays[0].shape[0];
    bool sound = arrays[1].shape[0] == rows && arrays[2].shape[0] == rows;
    for (size_t row = 0; sound && row < rows; row++) {
        int64_t id = ((const int64_t *)arrays[0].values)[row];
        uint32_t island = ((const uint32_t *)arrays[1].values)[row];
        sound = id >= 0 && island < self->source.config.plan.model.island_count;
        if (((const uint8_t *)arrays[2].values)[row] == self->species) {
            add_sample(samples, id, island);
        }
    }
    sk_table_free(table);
    return sound ? SK_OK : sk_fail(error, SK_FAILED, "%s is damaged", path);
}

static int by_island_and_id(const void *first, const void *second)
{
    const sample *a = first, *b = second;
    return a->island != b->island ? a->island - b->island : (a->id > b->id) - (a->id < b->id);
}

static sk_status add_samples(sk_tracing *self, sk_error *error)
{
    sk_buffer list = {0};
    sk_status status = self->source.path ? list_from_checkpoint(self, &list, error)
                                         : list_from_snapshot(self, &list, error);
    size_t count = status == SK_OK ? list.size / sizeof(sample) : 0;
    sample *samples = (sample *)list.data;
    if (count > 0) {
        qsort(samples, count, sizeof *samples, by_island_and_id);
    }
    for (size_t i = 0; i < count; i++) {
        sk_genealogy_add_sample(&self->genealogy, samples[i].id, samples[i].island);
    }
    sk_buffer_free(&list);
    if (status == SK_OK && self->genealogy.ancestors.count != count) {
        return sk_fail(error, SK_FAILED, "%s is damaged: a creature is there twice at tick %lld",
                       self->folder.root, (long long)self->tick);
    }
    return status;
}

/* The log, backwards. */

/* Rows that follow one another, of one island and tick, and all introduced or all not. */
typedef struct {
    int64_t moment;
    size_t first, end;
    size_t breakpoints; /* of all rows before `end` */
} batch;

static int64_t moment_of(const sk_segment *segment, size_t row)
{
    return 2 * (int64_t)segment->tick[row] + (segment->origin[row] != SK_INTRODUCED);
}

static int newest_first(const void *first, const void *second)
{
    const batch *a = first, *b = second;
    return a->moment != b->moment ? (a->moment < b->moment) - (a->moment > b->moment)
                                  : (a->first < b->first) - (a->first > b->first);
}

/* Their order is that of the whole log, wherever it was cut into segments. */
static size_t list_batches(const sk_segment *segment, int64_t last_tick, sk_buffer *list)
{
    list->size = 0;
    size_t breakpoints = 0;
    for (size_t first = 0, end = 0; first < segment->count; first = end) {
        int64_t moment = moment_of(segment, first);
        for (; end < segment->count && moment_of(segment, end) == moment; end++) {
            breakpoints += (size_t)segment->counts[2 * end] + (size_t)segment->counts[2 * end + 1];
        }
        if (segment->tick[first] <= last_tick) {
            sk_buffer_add(list, &(batch){moment, first, end, breakpoints}, sizeof(batch));
        }
    }
    if (list->size > 0) {
        qsort(list->data, list->size / sizeof(batch), sizeof(batch), newest_first);
    }
    return list->size / sizeof(batch);
}

static void follow_batch(sk_tracing *self, batch rows)
{
    enum { AHEAD = 8 };
    const sk_segment *segment = &self->segment;
    for (size_t row = rows.end; row-- > rows.first;) {
        if (row >= AHEAD) {
            sk_genealogy_expect(&self->genealogy, segment->id[row - AHEAD]);
            sk_genealogy_expect_birth(&self->genealogy, segment->id[row - AHEAD / 2]);
            sk_genealogy_expect(&self->genealogy, segment->mother[row - AHEAD]);
            sk_genealogy_expect(&self->genealogy, segment->father[row - AHEAD]);
        }
        rows.breakpoints -= (size_t)segment->counts[2 * row] + (size_t)segment->counts[2 * row + 1];
        if (segment->species[row] == self->species) {
            sk_descent descent = sk_segment_descent(segment, row);
            sk_breakpoints breakpoints = sk_segment_breakpoints(segment, row, rows.breakpoints);
            sk_genealogy_add_birth(&self->genealogy, &descent, (int32_t)segment->island[row],
                                   &breakpoints);
        }
    }
}

static sk_status follow_segment(sk_tracing *self, sk_span span, int64_t last_tick, sk_error *error)
{
    const sk_tree_options *options = self->options;
    if (options->should_stop && options->should_stop(options->context)) {
        return sk_fail(error, SK_STOPPED, "stopped at tick %lld", (long long)span.last);
    }
    if (sk_segment_read(&self->segment, &self->folder, span, &self->source.config.plan, error) !=
        SK_OK) {
        return error->status;
    }
    size_t count = list_batches(&self->segment, last_tick, &self->batches);
    for (size_t i = 0; i < count; i++) {
        follow_batch(self, ((const batch *)self->batches.data)[i]);
    }
    sk_segment_free(&self->segment);
    return SK_OK;
}

static sk_status follow_folder(sk_tracing *self, int64_t last_tick, sk_error *error)
{
    const sk_parent *parent = &self->source.config.parent;
    size_t count = 0, used = 0;
    const sk_span *spans =
        sk_arena_keep(&self->folder.arena, sk_folder_list_segments(&self->folder, &count));
    int64_t next = parent->digest ? parent->tick + 1 : 0;
    while (next <= last_tick && used < count && spans[used].first == next) {
        next = spans[used++].last + 1;
    }
    if (next <= last_tick) {
        bool resumes = used < count && spans[used].first > next;
        return sk_fail(error, SK_FAILED, "%s lacks the lineage of ticks %lld to %lld",
                       self->folder.root, (long long)next,
                       (long long)(resumes ? sk_min(spans[used].first - 1, last_tick) : last_tick));
    }
    sk_status status = SK_OK;
    while (status == SK_OK && used > 0) {
        status = follow_segment(self, spans[--used], last_tick, error);
    }
    return status;
}

/* Replicates give out the same ids, so only the digest tells the parent from another run. */
static sk_status open_parent(sk_tracing *self, const char *run, int64_t *tick, sk_error *error)
{
    const sk_parent *parent = &self->source.config.parent;
    if (!parent->digest) {
        return sk_fail(error, SK_BAD_INPUT, "%s is no branch, so %s is not its parent",
                       self->folder.root, run);
    }
    char digest[sizeof self->source.checkpoint.summary.digest] = "";
    memcpy(digest, parent->digest, strnlen(parent->digest, sizeof digest - 1));
    *tick = parent->tick;
    sk_source_close(&self->source);
    sk_folder_free(&self->folder);
    sk_folder_init(&self->folder, run);
    if (sk_folder_read_end(&self->folder, &(int32_t){0}, error) != SK_OK) {
        return error->status;
    }
    if (!has_checkpoint(self, *tick)) {
        return sk_fail(error, SK_BAD_INPUT,
                       "%s has no checkpoint at tick %lld, where the branch starts, to show that "
                       "it is the parent; load it at that tick, and save it to a new folder",
                       run, (long long)*tick);
    }
    if (open_checkpoint(self, *tick, error) != SK_OK) {
        return error->status;
    }
    if (strcmp(self->source.checkpoint.summary.digest, digest) != 0) {
        return sk_fail(error, SK_BAD_INPUT,
                       "%s is not the branch's parent: its digest at tick %lld is %s, not %s", run,
                       (long long)*tick, self->source.checkpoint.summary.digest, digest);
    }
    return check_logged(self, error);
}

static sk_status follow_runs(sk_tracing *self, sk_error *error)
{
    const sk_tree_options *options = self->options;
    int64_t tick = self->tick;
    sk_status status = follow_folder(self, tick, error);
    for (size_t i = 0; i < options->parent_count && status == SK_OK; i++) {
        status = open_parent(self, options->parents[i], &tick, error);
        status = status == SK_OK ? follow_folder(self, tick, error) : status;
    }
    const sk_config *oldest = &self->source.config;
    if (status == SK_OK && oldest->parent.digest) {
        sk_genealogy_take_over(&self->genealogy, (uint32_t)oldest->parent.tick,
                               oldest->plan.model.island_count);
    }
    if (status == SK_OK && self->genealogy.ancestors.count > 0) {
        return sk_fail(error, SK_FAILED,
                       "%s is damaged, or has files of another run: its lineage log lacks the "
                       "births of %zu creatures",
                       self->folder.root, self->genealogy.ancestors.count);
    }
    return status;
}

sk_status sk_tracing_perform(void *context, sk_error *error)
{
    sk_tracing *self = context;
    if (!self->options || !self->options->run) {
        return sk_fail(error, SK_BAD_INPUT, "a tree sequence needs a run folder");
    }
    if (open_run(self, error) != SK_OK || check_logged(self, error) != SK_OK ||
        choose_species(self, error) != SK_OK) {
        return error->status;
    }
    sk_genealogy_init(&self->genealogy, genome_of(self)->length);
    if (add_samples(self, error) != SK_OK) {
        return error->status;
    }
    size_t samples = self->genealogy.individual_count;
    if (follow_runs(self, error) != SK_OK) {
        return error->status;
    }
    self->table = sk_genealogy_table(&self->genealogy, genome_of(self), self->tick, samples);
    return SK_OK;
}
