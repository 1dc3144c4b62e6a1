#include "store/stats_write.h"

#include <stdlib.h>

#include "base/maths.h"
#include "parallel/transport.h"

typedef struct {
    sk_stats *stats;
    const sk_plan *plan;
    const sk_gathered_rows *mine;
    size_t *starts;        /* of each series among the commit's values, and then their total */
    const double **slices; /* the next that each other writer has sent */
    sk_arena arena;
} commit;

typedef struct {
    size_t first, end;
} row_range;

uint32_t sk_stats_first_island(const sk_stats *stats, int writer)
{
    uint64_t islands = stats->share->sim.plan->model.island_count;
    return (uint32_t)(islands * (uint64_t)writer / (uint64_t)stats->writer_count);
}

static size_t slice_size(const commit *self, size_t index, int writer)
{
    uint32_t first = sk_stats_first_island(self->stats, writer);
    uint32_t end = sk_stats_first_island(self->stats, writer + 1);
    const sk_census *census = &self->plan->census;
    return index < census->count ? (end - first) * census->variables[index].width
                                 : sk_plan_flows(self->plan, first, end);
}

/* The rows of a series that start within a writer's part. */
static row_range rows_of(const commit *self, size_t index, int writer)
{
    size_t start = self->starts[index];
    size_t row_size = (self->starts[index + 1] - start) / self->mine->rows;
    size_t total = self->starts[sk_series_count(self->plan)];
    size_t bounds[2] = {0};
    for (int side = 0; side < 2 && row_size > 0; side++) {
        size_t cut = total * (size_t)(writer + side) / (size_t)self->stats->writer_count;
        size_t row = cut > start ? (cut - start + row_size - 1) / row_size : 0;
        bounds[side] = (size_t)sk_min((int64_t)row, (int64_t)self->mine->rows);
    }
    return (row_range){bounds[0], bounds[1]};
}

/* How many values of writer `from` are in the part of writer `to`. */
static size_t count_shared(const commit *self, int from, int to)
{
    size_t count = 0;
    for (size_t v = 0; v < sk_series_count(self->plan); v++) {
        row_range rows = rows_of(self, v, to);
        count += (rows.end - rows.first) * slice_size(self, v, from);
    }
    return count;
}

static void *put_own_slice(const commit *self, void *to, sk_number type, size_t index, size_t row)
{
    const sk_gathered_rows *mine = self->mine;
    for (uint32_t i = mine->first; i < mine->end; i++) {
        sk_row_part part = sk_series_part(self->plan, index, i, row);
        to = sk_put_numbers(to, type, mine->islands[i - mine->first] + part.offset, part.count);
    }
    return to;
}

static void pack_for(const commit *self, int writer, double *to)
{
    for (size_t v = 0; v < sk_series_count(self->plan); v++) {
        row_range rows = rows_of(self, v, writer);
        for (size_t row = rows.first; row < rows.end; row++) {
            to = put_own_slice(self, to, SK_F64, v, row);
        }
    }
}

static void swap_slices(commit *self)
{
    const sk_team *team = &self->stats->writers;
    sk_handle *requests = sk_arena_alloc(&self->arena, 2 * (size_t)team->size, sizeof *requests);
    size_t count = 0;
    for (int other = 0; other < team->size; other++) {
        size_t coming = other == team->rank ? 0 : count_shared(self, other, team->rank);
        size_t going = other == team->rank ? 0 : count_shared(self, team->rank, other);
        if (coming > 0) {
            double *room = sk_arena_keep(&self->arena, sk_resize(NULL, coming, sizeof *room));
            self->slices[other] = room;
            requests[count++] =
                sk_transport_receive(team, other, SK_TAG_ROWS, room, coming * sizeof *room);
        }
        if (going > 0) {
            double *parcel = sk_arena_keep(&self->arena, sk_resize(NULL, going, sizeof *parcel));
            pack_for(self, other, parcel);
            requests[count++] =
                sk_transport_send(team, other, SK_TAG_ROWS, parcel, going * sizeof *parcel);
        }
    }
    for (size_t i = 0; i < count; i++) {
        sk_transport_done(requests[i], true);
    }
}

static void *put_row(commit *self, void *to, sk_number type, size_t index, size_t row)
{
    for (int writer = 0; writer < self->stats->writer_count; writer++) {
        size_t count = slice_size(self, index, writer);
        if (writer == self->stats->writer) {
            to = put_own_slice(self, to, type, index, row);
        } else if (count > 0) {
            to = sk_put_numbers(to, type, self->slices[writer], count);
            self->slices[writer] += count;
        }
    }
    return to;
}

static void write_series(commit *self, size_t index, row_range rows)
{
    sk_stats *stats = self->stats;
    sk_series series = sk_series_at(self->plan, index);
    sk_box box = sk_series_rows(&series, stats->rows_done + (int64_t)rows.first,
                                (int64_t)(rows.end - rows.first));
    size_t row_size = sk_box_size(series.row);
    void *values = sk_resize(NULL, sk_box_size(box), sizeof(double));
    void *next = values;
    for (size_t row = rows.first; row < rows.end; row++) {
        void *start = next;
        next = put_row(self, next, series.type, index, row);
        size_t number = (size_t)stats->rows_done + row;
        if ((int64_t)number < stats->series[index].missing_rows) {
            sk_series_fill_missing(series.type, start, row_size);
        }
        sk_series_sums *sums = &stats->sums[index];
        *(self->mine->closes && row + 1 == self->mine->rows ? &sums->closing : &sums->rows) +=
            sk_series_sum(series.type, start, row_size, number * row_size);
    }
    sk_h5_write(&stats->file, stats->series[index].dataset, series.type, box, values);
    free(values);
}

void sk_stats_write(sk_stats *stats, const sk_gathered_rows *mine)
{
    commit self = {stats, stats->share->sim.plan, mine};
    size_t count = sk_series_count(self.plan);
    self.starts = sk_arena_alloc(&self.arena, count + 1, sizeof *self.starts);
    self.slices = sk_arena_alloc(&self.arena, (size_t)stats->writer_count, sizeof *self.slices);
    for (size_t v = 0; v < count; v++) {
        sk_series series = sk_series_at(self.plan, v);
        self.starts[v + 1] =
            self.starts[v] + (series.name ? mine->rows * sk_box_size(series.row) : 0);
    }
    swap_slices(&self);
    for (size_t v = 0; v < count; v++) {
        row_range rows = rows_of(&self, v, stats->writer);
        if (rows.first < rows.end) {
            write_series(&self, v, rows);
        }
    }
    sk_arena_free(&self.arena);
}
