/* Finds the patches among founders and events. They are read last, since any event may add a label
 * or raise a capacity that they rely on. */
#include "config/patches.h"

typedef struct {
    sk_reader *reader;
    sk_wanted_places places;
    sk_island_set islands; /* that the present group or event reaches */
    bool is_past;          /* it came before the start of a branch */
} search;

static void want_place(search *self, const sk_patch *patch, const char *path)
{
    if (patch->has_place && !self->is_past) {
        sk_places_add(&self->places, patch, self->islands, path);
    }
}

/* `takers` has, for each place, 1 + the number of the creature that has it. */
static sk_status refuse_shared_place(sk_sparse *takers, const sk_patch *patch, int number,
                                     const char *path, sk_error *error)
{
    sk_point place = patch->place;
    uint64_t *taker = sk_sparse_at(takers, (uint64_t)place.y * SK_LONGEST_SIDE + (uint64_t)place.x);
    if (*taker) {
        return sk_json_fail(error, patch->fields, "%s: x %d, y %d is also the place of creature %d",
                            path, place.x, place.y, (int)*taker - 1);
    }
    *taker = (uint64_t)number + 1;
    return SK_OK;
}

static sk_status read_listed(search *self, const cJSON *node, const char *path, sk_group *group,
                             bool is_unused)
{
    const cJSON *list = sk_json_get(node, "creatures");
    if (!list) {
        return SK_OK;
    }
    sk_config *config = self->reader->config;
    sk_patch_target target = {&config->plan.model.species[group->species], true, is_unused,
                              group->genome};
    sk_patch *patches = sk_arena_alloc(&config->arena, (size_t)group->count, sizeof *patches);
    sk_specimen *specimens =
        sk_arena_alloc(&config->arena, (size_t)group->count, sizeof *specimens);
    group->patches = patches;
    group->specimens = specimens;
    group->specimen_count = (uint32_t)group->count;
    sk_sparse takers = {0};
    sk_status status = SK_OK;
    cJSON *one = list->child;
    for (int i = 0; one && status == SK_OK; one = one->next, i++) {
        sk_path here = sk_path_index(sk_path_join(path, list->string).text, i);
        status = sk_read_patch(self->reader, one, here.text, target, &patches[i], &specimens[i]);
        if (status == SK_OK && patches[i].has_place) {
            status = refuse_shared_place(&takers, &patches[i], i, here.text, self->reader->error);
            want_place(self, &patches[i], here.text);
        }
        patches[i].genome = NULL; /* it is founded with that */
    }
    sk_sparse_free(&takers);
    return status;
}

static sk_status read_alteration(search *self, cJSON *node, const char *path, sk_event *event)
{
    sk_config *config = self->reader->config;
    const sk_model *model = &config->plan.model;
    sk_patch *patches = sk_arena_alloc(&config->arena, model->species_count, sizeof *patches);
    event->patches = patches;
    const sk_patch *last = NULL;
    for (uint32_t s = 0; s < model->species_count; s++) {
        if (!(event->species >> s & 1)) {
            continue;
        }
        sk_specimen unused;
        if (sk_read_patch(self->reader, node, path, (sk_patch_target){&model->species[s]},
                          &patches[s], &unused) != SK_OK) {
            if (model->species_count > 1 && event->species != 1U << s) {
                sk_error_append(self->reader->error,
                                " (for %s; \"species\" limits an event to some species)",
                                model->species_names[s]);
            }
            return self->reader->error->status;
        }
        last = &patches[s];
    }
    if (last) {
        want_place(self, last, path);
    }
    return SK_OK;
}

static sk_status search_founders(search *self)
{
    sk_config *config = self->reader->config;
    sk_group *group = config->plan.founders;
    self->is_past = config->parent_settings != NULL;
    sk_status status = SK_OK;
    for (uint32_t s = 0; s < config->plan.model.species_count; s++) {
        const sk_species *species = &config->plan.model.species[s];
        const cJSON *node = species->founders;
        node = cJSON_IsArray(node) ? node->child : node;
        for (uint32_t i = 0; i < species->group_count && status == SK_OK; i++, node = node->next) {
            self->islands = group->islands;
            status =
                read_listed(self, node, sk_founders_path(species, i).text, group++, self->is_past);
        }
    }
    return status;
}

static sk_status search_events(search *self)
{
    sk_config *config = self->reader->config;
    sk_status status = SK_OK;
    const cJSON *node = config->events->child;
    for (size_t e = 0; node && status == SK_OK; node = node->next, e++) {
        sk_event *event = &config->plan.timetable.events[e];
        if (event->deed != SK_DO_ALTER && event->deed != SK_DO_INTRODUCE) {
            continue;
        }
        cJSON *deed = sk_json_get(node, sk_deed_names[event->deed]);
        sk_path path = sk_path_join(sk_event_path(node, e).text, deed->string);
        self->islands = event->islands;
        self->is_past =
            config->parent_settings && sk_event_next(event, config->parent.tick) == SK_NO_MORE;
        status = event->deed == SK_DO_ALTER
                     ? read_alteration(self, deed, path.text, event)
                     : read_listed(self, deed, path.text, &event->group, false);
    }
    return status;
}

sk_status sk_read_patches(sk_reader *reader)
{
    search self = {reader};
    sk_status status = search_founders(&self);
    status = status == SK_OK ? search_events(&self) : status;
    status = status == SK_OK ? sk_places_check(reader, &self.places) : status;
    sk_places_free(&self.places);
    return status;
}
