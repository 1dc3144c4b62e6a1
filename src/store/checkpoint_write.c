#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>

#include "base/hash.h"
#include "store/checkpoint.h"

/* Or an older release would take a newer checkpoint for a damaged one, and set it aside. */
_Static_assert(SK_PACKED_VERSION == 2 && SK_FORMAT_VERSION == 2,
               "a new packed version needs a new format version: name the pair here");

uint64_t sk_checkpoint_checksum(int64_t tick, const uint64_t *index, uint32_t island_count,
                                const sk_buffer *config, const sk_buffer *sums)
{
    uint64_t sum =
        sk_hash(index, (size_t)island_count * SK_INDEX_WORDS * sizeof *index, (uint64_t)tick);
    sum = sk_hash(config->data, config->size, sum);
    return sums->size > 0 ? sk_hash(sums->data, sums->size, sum) : sum;
}

sk_checkpoint_summary sk_checkpoint_summarise(int64_t tick, const uint64_t *index,
                                              uint32_t island_count)
{
    sk_checkpoint_summary summary = {.tick = tick};
    uint64_t digest = 0;
    for (const uint64_t *row = index; row < index + (size_t)island_count * SK_INDEX_WORDS;
         row += SK_INDEX_WORDS) {
        digest = sk_digest_add(digest, row[SK_INDEX_DIGEST]);
        summary.population += (int64_t)row[SK_INDEX_POPULATION];
        summary.bytes += (double)row[SK_INDEX_SIZE];
    }
    snprintf(summary.digest, sizeof summary.digest, "%016" PRIx64, digest);
    return summary;
}

/* Islands that lie next to each other in the file share writes, so small ones cost little. */
typedef struct {
    sk_h5 file;
    hid_t islands;
    sk_buffer window;
    uint64_t offset; /* of the window, within the dataset */
    size_t hashed;   /* how much of the window the hasher has had */
    sk_hasher *hasher;
} writer;

static uint64_t hash_so_far(writer *out)
{
    if (out->window.size > out->hashed) {
        sk_hasher_add(out->hasher, out->window.data + out->hashed, out->window.size - out->hashed);
    }
    out->hashed = out->window.size;
    return sk_hasher_value(out->hasher);
}

static void drain(writer *out)
{
    hash_so_far(out);
    sk_h5_write(&out->file, out->islands, SK_U8, (sk_box){1, {out->window.size}, {out->offset}},
                out->window.data);
    out->offset += out->window.size;
    out->window.size = out->hashed = 0;
}

static void turn(sk_codec *codec)
{
    drain(codec->context);
}

static void write_deme(writer *out, sk_deme *deme, uint64_t offset, uint64_t *row)
{
    if (out->offset + out->window.size != offset) {
        drain(out);
        out->offset = offset;
    }
    sk_hasher_reset(out->hasher);
    sk_codec codec;
    sk_codec_pack(&codec, &out->window);
    codec.turn = turn;
    codec.context = out;
    sk_deme_visit(deme, &codec);
    row[SK_INDEX_DIGEST] = hash_so_far(out);
    sk_deme_visit_tallies(deme, &codec);
    row[SK_INDEX_CHECKSUM] = hash_so_far(out);
    row[SK_INDEX_OFFSET] = offset;
    row[SK_INDEX_SIZE] = codec.size;
    row[SK_INDEX_POPULATION] = (uint64_t)sk_island_population(&deme->island);
}

/* Returns where each island starts, and then the total. */
static uint64_t *lay_out(const sk_share *share)
{
    uint32_t count = share->sim.plan->model.island_count;
    uint64_t *offsets = sk_alloc((size_t)count + 1, sizeof *offsets);
    for (uint32_t d = 0; d < share->sim.count; d++) {
        sk_codec codec;
        sk_codec_measure(&codec);
        sk_deme_visit(&share->sim.demes[d], &codec);
        sk_deme_visit_tallies(&share->sim.demes[d], &codec);
        offsets[share->sim.demes[d].island.index + 1] = codec.size;
    }
    SK_TEAM_REDUCE(share->team, offsets, count + 1, SK_SUM);
    for (uint32_t i = 0; i < count; i++) {
        offsets[i + 1] += offsets[i];
    }
    return offsets;
}

static void add_filled(sk_h5 *file, const char *name, sk_number type, size_t count,
                       const void *values)
{
    sk_box whole = {1, {count}};
    hid_t dataset = sk_h5_add(file, name, type, whole);
    sk_h5_write(file, dataset, type, whole, values);
    sk_h5_done(file, dataset);
}

static void create(const char *path, const sk_buffer *config, const sk_buffer *sums, int64_t tick,
                   uint32_t island_count, uint64_t bytes, const double *costs, sk_error *faults)
{
    sk_h5 file = sk_h5_create(path, SK_CHECKPOINT_FORMAT, faults);
    sk_h5_set_integer(&file, file.id, "tick", tick);
    add_filled(&file, "config", SK_U8, config->size, config->data);
    add_filled(&file, "statistics", SK_U8, sums->size, sums->data);
    add_filled(&file, "costs", SK_F64, island_count, costs);
    sk_h5_done(&file, sk_h5_add(&file, "checksum", SK_I64, (sk_box){0}));
    sk_h5_done(&file,
               sk_h5_add(&file, "index", SK_I64, (sk_box){2, {island_count, SK_INDEX_WORDS}}));
    sk_h5_done(&file, sk_h5_add(&file, "islands", SK_U8, (sk_box){1, {bytes}}));
    sk_h5_close_reserving(&file);
}

static void write_words(sk_h5 *file, const char *name, sk_box box, const uint64_t *words, bool mine)
{
    hid_t dataset = sk_h5_dataset(file, name);
    if (mine) {
        sk_h5_write(file, dataset, SK_I64, box, words);
    }
    sk_h5_done(file, dataset);
}

static void write_islands(writer *out, const sk_share *share, const uint64_t *offsets,
                          uint64_t *index)
{
    out->islands = sk_h5_dataset(&out->file, "islands");
    out->hasher = sk_hasher_new();
    for (uint32_t d = 0; d < share->sim.count; d++) {
        size_t island = share->sim.demes[d].island.index;
        write_deme(out, &share->sim.demes[d], offsets[island], index + island * SK_INDEX_WORDS);
    }
    drain(out);
    sk_h5_done(&out->file, out->islands);
    sk_buffer_free(&out->window);
    free(out->hasher);
}

sk_checkpoint_summary sk_checkpoint_write(const char *path, const sk_share *share,
                                          const sk_buffer *config, const sk_buffer *sums,
                                          int64_t tick, sk_error *faults)
{
    const sk_team *team = share->team;
    uint32_t count = share->sim.plan->model.island_count;
    uint64_t *offsets = lay_out(share);
    double *costs = sk_share_costs(share);
    if (sk_team_leads(team)) {
        create(path, config, sums, tick, count, offsets[count], costs, faults);
    }
    free(costs);
    sk_team_wait(team);
    writer out = {sk_h5_open_to_write(path, team, faults)};
    uint64_t *index = sk_alloc(count, SK_INDEX_WORDS * sizeof *index);
    write_islands(&out, share, offsets, index);
    SK_TEAM_REDUCE(team, index, count * SK_INDEX_WORDS, SK_SUM);
    uint64_t checksum = sk_checkpoint_checksum(tick, index, count, config, sums);
    write_words(&out.file, "index", (sk_box){2, {count, SK_INDEX_WORDS}}, index,
                sk_team_leads(team));
    write_words(&out.file, "checksum", (sk_box){0}, &checksum, sk_team_leads(team));
    sk_h5_finish(&out.file, team);
    sk_checkpoint_summary summary = sk_checkpoint_summarise(tick, index, count);
    free(index);
    free(offsets);
    return summary;
}
