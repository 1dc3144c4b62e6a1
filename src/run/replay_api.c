/* The calls of skerry/replay.h that look at a replay. */
#include "run/live_call.h"
#include "sim/following.h"
#include "sim/scene.h"

/* A call's arguments and results. */
typedef struct {
    sk_simulation *live;
    int64_t number;
    const sk_scene_options *scene;
    sk_table *table;
    sk_buffer out;
} call;

int64_t sk_replay_exact_until(const sk_simulation *replay)
{
    return replay ? replay->exact_until : -1;
}

static sk_status tabulate_map(void *context, sk_error *error)
{
    (void)error;
    call *self = context;
    self->table = sk_scene_map(self->live);
    return SK_OK;
}

sk_status sk_replay_map(sk_simulation *replay, sk_table **table, sk_error *error)
{
    call self = {replay};
    return sk_give_table(sk_live_try(replay, tabulate_map, &self, error), &self.table, table);
}

static sk_status tabulate_scene(void *context, sk_error *error)
{
    call *self = context;
    return sk_scene_take(&self->live->sim, self->scene, &self->table, error);
}

sk_status sk_replay_scene(sk_simulation *replay, const sk_scene_options *options, sk_table **table,
                          sk_error *error)
{
    call self = {replay, .scene = options ? options : &(sk_scene_options){0}};
    return sk_give_table(sk_live_try(replay, tabulate_scene, &self, error), &self.table, table);
}

static sk_status follow(void *context, sk_error *error)
{
    call *self = context;
    if (!self->live->is_replay) {
        return sk_fail(error, SK_BAD_INPUT, "only a replay can follow a creature");
    }
    sk_follow(self->live, self->number);
    if (self->live->diary) {
        sk_following_print(self->live, &self->out);
    } else {
        sk_buffer_print(&self->out, "{}");
    }
    return SK_OK;
}

sk_status sk_replay_follow(sk_simulation *replay, int64_t id, char **json, sk_error *error)
{
    call self = {replay, .number = id};
    return sk_give_text(sk_live_try(replay, follow, &self, error), &self.out, json);
}
