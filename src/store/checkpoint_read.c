#include <stdlib.h>

#include "base/hash.h"
#include "store/checkpoint.h"

static sk_status damaged(const sk_checkpoint *checkpoint, const char *what, sk_error *error)
{
    if (checkpoint->file.failed) {
        *error = checkpoint->error;
        return error->status;
    }
    return sk_fail(error, SK_FAILED, "%s is damaged: %s", checkpoint->file.path, what);
}

static void read_bytes(sk_checkpoint *checkpoint, const char *name, sk_buffer *bytes)
{
    sk_box shape;
    hid_t dataset = sk_h5_sized_dataset(&checkpoint->file, name, &shape);
    sk_h5_read(&checkpoint->file, dataset, SK_U8, (sk_box){1, {shape.count[0]}},
               sk_buffer_extend(bytes, shape.count[0]));
    sk_h5_done(&checkpoint->file, dataset);
}

static uint64_t read_front(sk_checkpoint *checkpoint)
{
    sk_h5 *file = &checkpoint->file;
    read_bytes(checkpoint, "config", &checkpoint->config);
    if (file->version >= 2) {
        read_bytes(checkpoint, "statistics", &checkpoint->sums);
    }
    sk_box shape;
    hid_t dataset = sk_h5_sized_dataset(&checkpoint->file, "index", &shape);
    checkpoint->island_count = shape.count[0] <= SK_MOST_ISLANDS ? (uint32_t)shape.count[0] : 0;
    checkpoint->index = sk_alloc(checkpoint->island_count, SK_INDEX_WORDS * sizeof(uint64_t));
    sk_h5_read(file, dataset, SK_I64, (sk_box){2, {checkpoint->island_count, SK_INDEX_WORDS}},
               checkpoint->index);
    sk_h5_done(file, dataset);
    uint64_t checksum = 0;
    dataset = sk_h5_dataset(file, "checksum");
    sk_h5_read(file, dataset, SK_I64, (sk_box){0}, &checksum);
    sk_h5_done(file, dataset);
    return checksum;
}

static void read_costs(sk_checkpoint *checkpoint)
{
    sk_h5 *file = &checkpoint->file;
    if (!sk_h5_has_dataset(file, "costs")) {
        return;
    }
    checkpoint->costs = sk_alloc(checkpoint->island_count, sizeof *checkpoint->costs);
    hid_t dataset = sk_h5_dataset(file, "costs");
    sk_h5_read(file, dataset, SK_F64, (sk_box){1, {checkpoint->island_count}}, checkpoint->costs);
    sk_h5_done(file, dataset);
}

sk_status sk_checkpoint_open(sk_checkpoint *checkpoint, const char *path, sk_error *error)
{
    *checkpoint = (sk_checkpoint){0};
    checkpoint->file = sk_h5_open_to_read(path, SK_CHECKPOINT_FORMAT, &checkpoint->error);
    sk_h5 *file = &checkpoint->file;
    int64_t tick = sk_h5_get_integer(file, file->id, "tick");
    checkpoint->model_version = sk_h5_get_integer(file, file->id, "model_version");
    uint64_t checksum = read_front(checkpoint);
    read_costs(checkpoint);
    checkpoint->islands = sk_h5_dataset(file, "islands");
    if (file->failed ||
        checksum != sk_checkpoint_checksum(tick, checkpoint->index, checkpoint->island_count,
                                           &checkpoint->config, &checkpoint->sums)) {
        return damaged(checkpoint, "its index or config fails the checksum", error);
    }
    checkpoint->summary =
        sk_checkpoint_summarise(tick, checkpoint->index, checkpoint->island_count);
    return SK_OK;
}

void sk_checkpoint_close(sk_checkpoint *checkpoint)
{
    sk_h5_done(&checkpoint->file, checkpoint->islands);
    sk_h5_close(&checkpoint->file);
    sk_buffer_free(&checkpoint->config);
    sk_buffer_free(&checkpoint->sums);
    free(checkpoint->index);
    free(checkpoint->costs);
    *checkpoint = (sk_checkpoint){0};
}

/* One island's bytes, a window at a time. */
typedef struct {
    sk_checkpoint *checkpoint;
    uint64_t offset, left;
    sk_buffer window;
} stream;

static stream open_stream(sk_checkpoint *checkpoint, uint32_t island)
{
    const uint64_t *row = checkpoint->index + (size_t)island * SK_INDEX_WORDS;
    return (stream){checkpoint, row[SK_INDEX_OFFSET], row[SK_INDEX_SIZE]};
}

static bool refill(stream *in)
{
    size_t size = in->left < SK_CODEC_WINDOW ? in->left : SK_CODEC_WINDOW;
    in->window.size = 0;
    sk_h5_read(&in->checkpoint->file, in->checkpoint->islands, SK_U8,
               (sk_box){1, {size}, {in->offset}}, sk_buffer_extend(&in->window, size));
    in->offset += size;
    in->left -= size;
    return size > 0 && !in->checkpoint->file.failed;
}

static void turn(sk_codec *codec)
{
    stream *in = codec->context;
    if (refill(in)) {
        codec->at = in->window.data;
        codec->end = codec->at + in->window.size;
    }
}

sk_status sk_checkpoint_verify(sk_checkpoint *checkpoint, uint32_t island, sk_error *error)
{
    if (island >= checkpoint->island_count) {
        return damaged(checkpoint, "it has fewer islands than its config", error);
    }
    stream in = open_stream(checkpoint, island);
    sk_hasher *hasher = sk_hasher_new();
    while (refill(&in)) {
        sk_hasher_add(hasher, in.window.data, in.window.size);
    }
    uint64_t checksum = sk_hasher_value(hasher);
    free(hasher);
    sk_buffer_free(&in.window);
    if (checkpoint->file.failed ||
        checksum != checkpoint->index[(size_t)island * SK_INDEX_WORDS + SK_INDEX_CHECKSUM]) {
        return damaged(checkpoint, "an island fails its checksum", error);
    }
    return SK_OK;
}

/* Verifying comes first, so that no damaged length is ever believed. */
sk_status sk_checkpoint_read(sk_checkpoint *checkpoint, sk_deme *deme, sk_error *error)
{
    if (sk_checkpoint_verify(checkpoint, deme->island.index, error) != SK_OK) {
        return error->status;
    }
    stream in = open_stream(checkpoint, deme->island.index);
    sk_error fault;
    sk_codec codec;
    sk_codec_unpack(&codec, "", 0, &fault);
    codec.turn = turn;
    codec.context = &in;
    sk_deme_visit(deme, &codec);
    sk_deme_visit_tallies(deme, &codec);
    if (codec.at != codec.end || in.left > 0 || deme->island.tick != checkpoint->summary.tick) {
        sk_codec_fail(&codec, NULL, "an island is not the size or age that the index says");
    }
    sk_buffer_free(&in.window);
    if (codec.failed || sk_island_verify(&deme->island, &fault) != SK_OK) {
        return damaged(checkpoint, fault.message, error);
    }
    return SK_OK;
}

sk_status sk_checkpoint_load(sk_checkpoint *checkpoint, sk_share *share, const sk_plan *plan,
                             const sk_team *team, sk_error *error)
{
    uint64_t *populations = sk_alloc(plan->model.island_count, sizeof *populations);
    for (size_t i = 0; i < plan->model.island_count && i < checkpoint->island_count; i++) {
        populations[i] = checkpoint->index[i * SK_INDEX_WORDS + SK_INDEX_POPULATION];
    }
    bool whole = checkpoint->island_count == plan->model.island_count;
    sk_share_init(share, plan, team, whole ? checkpoint->costs : NULL, populations);
    free(populations);
    sk_status status = SK_OK;
    for (uint32_t d = 0; d < share->sim.count && status == SK_OK; d++) {
        status = sk_checkpoint_read(checkpoint, &share->sim.demes[d], error);
    }
    share->sim.tick = checkpoint->summary.tick;
    status = sk_team_agree(team, status, error);
    if (status != SK_OK) {
        sk_share_free(share);
    }
    return status;
}
