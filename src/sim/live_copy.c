/* Copying a live simulation, and so editing one. The islands are packed and read again under the
 * copy's config, as a resume would read them. An event may add a label to that config,
 * and the records so far then gain what a run with it from the start would have. */
#include <inttypes.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "base/maths.h"
#include "sim/live.h"

static sk_status parse_event(const char *text, int64_t tick, cJSON **event, sk_error *error)
{
    if (sk_json_parse(text, event, error) != SK_OK) {
        return sk_error_prefix(error, "the event: ");
    }
    if (!cJSON_IsObject(*event)) {
        return sk_fail(error, SK_BAD_INPUT, "the event: expected an object, not %s",
                       sk_json_describe(*event).text);
    }
    const cJSON *at = sk_json_get(*event, "at");
    if (cJSON_IsNumber(at) && at->valuedouble <= (double)tick) {
        return sk_fail(error, SK_BAD_INPUT,
                       "the event: tick %lld is over, so leave out \"at\" or give a later one",
                       (long long)tick);
    }
    if (!at) {
        sk_json_put(*event, "at", sk_json_number((double)tick + 1));
    }
    return SK_OK;
}

static void add_new_notes(sk_buffer *notes, const sk_config *revised)
{
    size_t last = revised->plan.timetable.event_count - 1;
    sk_path path = sk_event_path(cJSON_GetArrayItem(revised->events, (int)last), last);
    for (const char *line = revised->notes.data; line && *line;) {
        size_t length = strcspn(line, "\n") + 1;
        if (memmem(line, length, path.text, strlen(path.text))) {
            sk_buffer_add(notes, line, length);
        }
        line += length;
    }
}

/* A live simulation may go on past its config's end, so the event is judged over a longer run if
 * the config allows one. */
static sk_status pack_with_event(sk_simulation *live, const cJSON *event, sk_buffer *packed,
                                 sk_buffer *notes, sk_error *error)
{
    const sk_plan *plan = &live->config->plan;
    int64_t least = sk_max(plan->ticks, live->sim.tick + 1);
    const int64_t ends[] = {2 * (least + plan->migration.interval), least};
    sk_status status = SK_BAD_INPUT;
    for (size_t i = 0; i < SK_COUNT(ends) && status != SK_OK; i++) {
        sk_config revised;
        status = sk_config_revise(&revised, live->config, event,
                                  (int32_t)sk_min(ends[i], SK_MOST_TICKS), error);
        if (status == SK_OK) {
            sk_config_pack(&revised, packed);
            add_new_notes(notes, &revised);
        }
        sk_config_free(&revised);
    }
    return status;
}

static sk_status configure(sk_simulation *copy, sk_simulation *live, const char *text,
                           sk_buffer *notes, sk_error *error)
{
    sk_buffer packed = {0};
    cJSON *event = NULL;
    copy->registry = live->config->plugins.registry;
    sk_status status = text ? parse_event(text, live->sim.tick, &event, error) : SK_OK;
    if (status == SK_OK && event) {
        status = pack_with_event(live, event, &packed, notes, error);
    } else if (status == SK_OK) {
        sk_config_pack(live->config, &packed);
    }
    if (status == SK_OK) {
        status = sk_live_configure(copy, &packed, live->config->plan.ticks, error);
    }
    cJSON_Delete(event);
    sk_buffer_free(&packed);
    return status;
}

static void copy_state(sk_deme *to, sk_deme *from, sk_buffer *packed)
{
    sk_codec codec;
    sk_error error;
    packed->size = 0;
    sk_codec_pack(&codec, packed);
    sk_deme_visit(from, &codec);
    sk_deme_visit_tallies(from, &codec);
    sk_codec_unpack(&codec, packed->data, packed->size, &error);
    sk_deme_visit(to, &codec);
    sk_deme_visit_tallies(to, &codec);
    if (codec.failed) {
        sk_fatal("island %u does not read back: %s", from->island.index, error.message);
    }
}

/* An edit can add one variable, `misses`, of which there were none before it. */
static bool is_gained(const sk_census *ours, const sk_census *theirs, size_t variable)
{
    return ours->misses != theirs->misses && variable == ours->misses;
}

/* A new label has had no share of anyone's ancestry. Only that variable can have widened. */
static void copy_census(double *to, const sk_census *ours, const double *from,
                        const sk_census *theirs)
{
    for (size_t v = 0, old = 0; v < ours->count; v++) {
        const sk_variable *our = &ours->variables[v];
        if (is_gained(ours, theirs, v)) {
            memset(to + our->offset, 0, our->width * sizeof *to);
            continue;
        }
        const sk_variable *their = &theirs->variables[old++];
        if (our->width == their->width) {
            memcpy(to + our->offset, from + their->offset, our->width * sizeof *to);
            continue;
        }
        size_t labels = ours->axis_sizes[SK_AXIS_LABEL];
        size_t before = theirs->axis_sizes[SK_AXIS_LABEL];
        for (size_t i = 0; i < our->width; i++) {
            const double *shares = from + their->offset + i / labels * before;
            to[our->offset + i] = i % labels < before ? shares[i % labels]
                                  : isnan(*shares)    ? NAN
                                                      : 0;
        }
    }
}

static void copy_records(sk_deme *to, const sk_deme *from)
{
    uint32_t island = to->island.index;
    size_t flows = sk_plan_flows(to->plan, island, island + 1);
    size_t our_size = sk_plan_row_width(to->plan, island) * sizeof(double);
    size_t their_size = sk_plan_row_width(from->plan, island) * sizeof(double);
    for (size_t at = 0; at < from->rows.size; at += their_size) {
        const double *old = (const double *)(from->rows.data + at);
        double *row = (double *)sk_buffer_extend(&to->rows, our_size);
        copy_census(row, &to->plan->census, old, &from->plan->census);
        memcpy(row + to->plan->census.width, old + from->plan->census.width, flows * sizeof *row);
    }
    sk_birth_log_append(&to->island.log, &from->island.log);
}

/* Only the ancestry can have widened. */
static sk_table *copy_snapshot(const sk_table *table, size_t labels)
{
    sk_table *copy = sk_table_new(NULL);
    for (const sk_array *array = table->arrays; array < table->arrays + table->count; array++) {
        bool is_ancestry = strcmp(array->name, "ancestry") == 0;
        size_t shape[] = {array->shape[0], is_ancestry ? labels : array->shape[1]};
        sk_array *added =
            sk_table_add(copy, array->name, sk_array_type(array), array->rank, shape, NULL);
        if (!is_ancestry || array->shape[1] == labels) {
            memcpy(added->values, array->values, sk_array_bytes(array));
            continue;
        }
        memset(added->values, 0, sk_array_bytes(added));
        for (size_t row = 0; row < shape[0]; row++) {
            memcpy((float *)added->values + row * labels,
                   (const float *)array->values + row * array->shape[1],
                   array->shape[1] * sizeof(float));
        }
    }
    return copy;
}

static void copy_all_records(sk_simulation *copy, const sk_simulation *live)
{
    const sk_plan *plan = &copy->config->plan;
    for (size_t v = 0, old = 0; v <= plan->census.count; v++) {
        bool is_new = is_gained(&plan->census, &live->config->plan.census, v);
        copy->missing_rows[v] = is_new ? 0 : live->missing_rows[old++];
    }
    for (uint32_t d = 0; d < live->sim.count; d++) {
        copy_records(&copy->sim.demes[d], &live->sim.demes[d]);
    }
    for (size_t i = 0; i < live->snapshot_count; i++) {
        sk_live_keep_snapshot(copy, live->snapshots[i].tick,
                              copy_snapshot(live->snapshots[i].table, plan->model.label_count));
    }
}

static sk_status copy_islands(sk_simulation *copy, sk_simulation *live, sk_extent extent,
                              sk_error *error)
{
    if (sk_live_add_islands(copy, extent, live->sim.tick, error) != SK_OK) {
        return error->status;
    }
    copy->threads = live->threads;
    copy->shares_threads = live->shares_threads;
    copy->exact_until = live->exact_until >= 0 ? live->exact_until : copy->exact_until;
    sk_buffer packed = {0};
    for (sk_deme *to = copy->sim.demes; to < copy->sim.demes + copy->sim.count; to++) {
        sk_deme *from = sk_live_island(&live->sim, to->island.index, error);
        if (!from) {
            sk_buffer_free(&packed);
            return error->status;
        }
        copy_state(to, from, &packed);
    }
    sk_buffer_free(&packed);
    if (!copy->is_replay) {
        copy_all_records(copy, live);
    }
    return SK_OK;
}

sk_status sk_live_copy(sk_simulation *copy, sk_simulation *live, sk_extent extent,
                       const char *event, sk_buffer *notes, sk_error *error)
{
    return configure(copy, live, event, notes, error) == SK_OK
               ? copy_islands(copy, live, extent, error)
               : error->status;
}

sk_status sk_live_branch(sk_simulation *next, sk_simulation *live, sk_config *config,
                         sk_error *error)
{
    char digest[17];
    snprintf(digest, sizeof digest, "%016" PRIx64, sk_sim_digest(&live->sim));
    if (!config->parent.digest) {
        return sk_fail(error, SK_BAD_INPUT, "it is not a branch");
    }
    if (strcmp(digest, config->parent.digest) != 0) {
        return sk_fail(error, SK_BAD_INPUT,
                       "it branched at tick %d from the digest %s, not at tick %lld from %s",
                       config->parent.tick, config->parent.digest, (long long)live->sim.tick,
                       digest);
    }
    sk_buffer packed = {0};
    sk_config_pack(config, &packed);
    next->registry = config->plugins.registry;
    sk_status status = sk_live_configure(next, &packed, config->plan.ticks, error);
    sk_buffer_free(&packed);
    if (status != SK_OK || copy_islands(next, live, sk_live_extent(live), error) != SK_OK) {
        return error->status;
    }
    sk_sim_branch(&next->sim);
    return SK_OK;
}
