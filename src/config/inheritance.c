#include "config/inheritance.h"

/* The line of a value that was copied from the parent, whose files are therefore the parent's. */
enum { LINE_OF_PARENT = SK_LINE_OF_SETTING - 1 };

enum { MOST_WARNINGS = 20 };

static const sk_input *file_named(const sk_config *config, const cJSON *node)
{
    return cJSON_IsString(node) ? sk_inputs_find(&config->inputs, node->valuestring) : NULL;
}

bool sk_same_as_parent(const sk_inheritance *self, const cJSON *ours, const cJSON *theirs)
{
    if (!ours || !theirs) {
        return ours == theirs;
    }
    const sk_input *our_file = file_named(self->config, ours);
    const sk_input *their_file = file_named(self->parent, theirs);
    if (our_file && their_file) {
        return sk_input_same_bytes(our_file, their_file);
    }
    if (!ours->child || !theirs->child || cJSON_IsObject(ours) != cJSON_IsObject(theirs)) {
        return cJSON_IsNumber(ours) && cJSON_IsNumber(theirs)
                   ? ours->valuedouble == theirs->valuedouble
                   : cJSON_Compare(ours, theirs, true);
    }
    bool same = cJSON_GetArraySize(ours) == cJSON_GetArraySize(theirs);
    cJSON *their = theirs->child;
    for (const cJSON *our = ours->child; our && same; our = our->next, their = their->next) {
        const cJSON *match =
            cJSON_IsObject(ours) ? sk_json_get_likely(theirs, our->string, their) : their;
        same = sk_same_as_parent(self, our, match);
    }
    return same;
}

void sk_inherit(sk_inheritance *self, cJSON *object, const char *path, const char *key,
                const cJSON *theirs)
{
    if (sk_same_as_parent(self, sk_json_get(object, key), theirs)) {
        return;
    }
    if (++self->replaced <= MOST_WARNINGS) {
        sk_read_warning(self->reader,
                        "%s is not used as given, since %s; the branch records the parent's",
                        sk_path_join(path, key).text, self->reason);
    }
    if (theirs) {
        sk_json_set_line(sk_json_put(object, key, sk_json_copy(theirs)), LINE_OF_PARENT);
    } else {
        cJSON_DeleteItemFromObjectCaseSensitive(object, key);
    }
}

/* Collects the files that are still named, each from the config that named it. */
static void gather_files(const sk_inheritance *self, cJSON *node, sk_inputs *files)
{
    const sk_config *owner = sk_json_line(node) == LINE_OF_PARENT ? self->parent : self->config;
    const sk_input *file = file_named(owner, node);
    if (file) {
        sk_json_set_text(node, sk_inputs_adopt(files, file)->name);
    }
    for (cJSON *child = node->child; child; child = child->next) {
        gather_files(self, child, files);
    }
}

static sk_status read_again(const sk_inheritance *self)
{
    sk_config *config = self->config;
    sk_inputs files = {0};
    gather_files(self, config->resolved, &files);
    sk_inputs_free(&config->inputs);
    config->inputs = files;
    sk_buffer packed = {0};
    sk_config_pack(config, &packed);
    sk_buffer notes = config->notes;
    config->notes = (sk_buffer){0};
    sk_config_free(config);
    sk_status status = sk_config_unpack(config, &packed, -1, self->reader->error);
    sk_buffer_free(&config->notes);
    config->notes = notes;
    sk_buffer_free(&packed);
    return status;
}

sk_status sk_record_inheritance(sk_reader *reader)
{
    sk_inheritance self = {reader, reader->config, reader->source->parent};
    if (!self.parent) {
        return SK_OK;
    }
    sk_buffer as_asked = {0};
    sk_config_pack(self.config, &as_asked);
    sk_inherit_plants(&self);
    sk_inherit_founders(&self);
    sk_inherit_terrain(&self);
    if (self.replaced == 0) {
        sk_buffer_free(&as_asked);
        return SK_OK;
    }
    if (self.replaced > MOST_WARNINGS) {
        sk_read_warning(reader, "the branch records its parent's values for %zu more settings",
                        self.replaced - MOST_WARNINGS);
    }
    sk_status status = read_again(&self);
    self.config->as_asked = as_asked;
    return status;
}
