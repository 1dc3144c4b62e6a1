#include "config/config.h"

#include <string.h>

#include "config/reader.h"
#include "config/seed.h"
#include "config/versions.h"
#include "formats/file.h"

static const char BUILT_IN[] = "{\"species\": {\"grazer\": {\"kind\": \"blocks\"}}}";

static const sk_field ISLANDS[] = {
    {SK_FIELD(sk_island_settings, count, SK_INT), NULL,
     "How many islands there are. By default one for each rank.", 1, SK_MOST_ISLANDS},
    {SK_FIELD(sk_island_settings, table, SK_JSON), NULL,
     "Instead of `count`: a CSV file with a row for each island, or a list of objects.",
     .fields = sk_site_fields},
    {SK_FIELD(sk_island_settings, habitats, SK_JSON), NULL,
     "Names of habitats, dealt to the islands in turn."},
    {0}};

const sk_field sk_config_fields[] = {
    {SK_FIELD(sk_config, version, SK_INT), "1",
     "Picks the defaults: 2 has better ones, and 1 keeps old results.", 1, SK_CONFIG_VERSION},
    {SK_FIELD(sk_config, seed, SK_JSON), "1",
     "Seeds all chance. A whole number up to 2^64 - 1, written as text when above 2^53."},
    {"ticks", SK_INT, offsetof(sk_config, plan.ticks), "10000", "The tick to end at.", 0,
     SK_MOST_TICKS, "ticks"},
    {SK_FIELD(sk_config, islands, SK_GROUP), NULL, "The islands.", .fields = ISLANDS},
    {"world", SK_GROUP, offsetof(sk_config, plan.model.world), NULL, "What an island is like.",
     .fields = sk_world_fields},
    {SK_FIELD(sk_config, habitats, SK_JSON), "{}",
     "Habitats by name. Each overrides some fields of `world`.", .fields = sk_world_fields},
    {SK_FIELD(sk_config, species, SK_JSON), "{}", "Species by name. There must be at least one.",
     .fields = sk_species_fields},
    {"migration", SK_GROUP, offsetof(sk_config, plan.migration), NULL,
     "How creatures move between islands.", .fields = sk_migration_fields},
    {SK_FIELD(sk_config, events, SK_JSON), "[]",
     "What changes during the run, in this order within a tick.", .fields = sk_event_fields},
    {SK_FIELD(sk_config, labels, SK_JSON), "[\"founders\"]",
     "The groups whose ancestry is followed. Founders belong to the first, unless they have a "
     "`label`. Any label that a group or an event names is added."},
    {SK_FIELD(sk_config, output, SK_GROUP), NULL, "What is recorded.", .fields = sk_output_fields},
    {SK_FIELD(sk_config, checkpoint, SK_GROUP), NULL, "When the whole state is saved.",
     .fields = sk_checkpoint_fields},
    {"parent", SK_JSON, offsetof(sk_config, parent_settings), NULL,
     "Written by `run --from`: the checkpoint that this run branched from.",
     .fields = sk_parent_fields},
    {"plugins", SK_JSON, offsetof(sk_config, plugin_needs), NULL,
     "The names of the plugins that must be loaded, each with its version. Those that the config "
     "uses are added. Nothing is loaded because it is named here."},
    {0}};

static sk_status read_top(sk_reader *reader)
{
    sk_config *config = reader->config;
    const cJSON *version = sk_json_get(config->resolved, "version");
    if (cJSON_IsNumber(version) && version->valuedouble > SK_CONFIG_VERSION) {
        return sk_json_fail(reader->error, version,
                            "version: this is from a newer Skerry; this one reads up to version %d",
                            SK_CONFIG_VERSION);
    }
    const cJSON *base = sk_json_get(config->resolved, "base");
    if (base && !sk_json_get(config->resolved, "species")) {
        return sk_json_fail(reader->error, base,
                            "this is a sweep, not a config; `skerry sweep` runs it, and checks it "
                            "with --count");
    }
    sk_version_fill_defaults(config->resolved);
    return sk_read_fields(reader, sk_config_fields, config->resolved, config, "");
}

static sk_status read_seed(sk_reader *reader)
{
    sk_config *config = reader->config;
    return sk_seed_parse(config->seed, "seed", &config->plan.model.seed, reader->error);
}

/* Puts the file and line, or --set, before the message. */
static sk_status locate(sk_reader *reader, const char *file)
{
    sk_error *error = reader->error;
    if (error->line == 0) {
        error->line =
            sk_setting_line(reader->config->resolved, error->message, strcspn(error->message, ":"));
    }
    const char *settings = reader->source->settings_file;
    if (error->line == SK_LINE_OF_SETTING) {
        file = settings ? settings : "command line";
    }
    return reader->config->inputs.may_grow ? error->status : sk_error_locate(error, file);
}

static sk_status read_all(sk_reader *reader, const char *file, const char *text)
{
    static sk_status (*const parts[])(sk_reader *) = {read_top,
                                                      sk_read_plugins,
                                                      read_seed,
                                                      sk_read_world,
                                                      sk_read_cues,
                                                      sk_read_islands,
                                                      sk_read_labels,
                                                      sk_read_species,
                                                      sk_read_founders,
                                                      sk_read_parent,
                                                      sk_read_migration,
                                                      sk_read_events,
                                                      sk_read_sea,
                                                      sk_read_niches,
                                                      sk_warn_of_stuck_traits,
                                                      sk_read_patches,
                                                      sk_refuse_unused_habitats,
                                                      sk_read_output,
                                                      sk_read_triggers,
                                                      sk_check_events,
                                                      sk_record_plugins,
                                                      sk_record_inheritance};
    sk_config *config = reader->config;
    if (sk_simd_choose(&config->plan.model.simd, reader->error) != SK_OK) {
        return reader->error->status;
    }
    if (sk_json_parse(text, &config->resolved, reader->error) != SK_OK) {
        return sk_error_locate(reader->error, file);
    }
    for (size_t i = 0; cJSON_IsObject(config->resolved) && i < reader->source->setting_count; i++) {
        if (sk_setting_apply(config->resolved, reader->source->settings[i], reader->error) !=
            SK_OK) {
            return reader->error->status;
        }
    }
    for (size_t i = 0; i < SK_COUNT(parts); i++) {
        if (parts[i](reader) != SK_OK) {
            return locate(reader, file);
        }
    }
    return SK_OK;
}

sk_status sk_config_load(sk_config *config, const sk_config_source *source, sk_error *error)
{
    *config = (sk_config){0};
    sk_reader reader = {config, source, ".", error};
    if (!source->file) {
        return source->text ? read_all(&reader, "the config", source->text)
                            : read_all(&reader, "the default config", BUILT_IN);
    }
    bool piped = strcmp(source->file, "-") == 0;
    if (!piped && sk_directory_exists(source->file)) {
        return sk_fail(error, SK_BAD_INPUT,
                       "%s is a folder, not a config; a run's config is the config.json in its "
                       "folder, and `skerry resume` goes on with a run",
                       source->file);
    }
    reader.folder = sk_arena_keep(&config->arena, sk_file_folder(source->file));
    sk_buffer bytes = {0};
    const char *text = NULL;
    const char *name = piped ? "the config" : source->file;
    sk_status status = sk_file_read(piped ? "/dev/stdin" : source->file, &bytes, error);
    if (status == SK_OK && sk_read_text(&reader, name, &bytes, &text) != SK_OK) {
        status = sk_error_locate(error, name);
    }
    sk_buffer_free(&bytes);
    return status == SK_OK ? read_all(&reader, name, text) : status;
}

void sk_config_print(const sk_config *config, sk_buffer *out)
{
    sk_json_write(out, config->resolved, true);
    sk_buffer_add(out, "\n", 1);
}

void sk_config_pack(sk_config *config, sk_buffer *out)
{
    sk_config_print(config, out);
    sk_buffer_add(out, "", 1);
    sk_codec codec;
    sk_codec_pack(&codec, out);
    sk_inputs_visit(&config->inputs, &codec);
}

static sk_status read_packed(sk_config *config, const sk_buffer *packed, int32_t ticks,
                             sk_config_source source, sk_error *error)
{
    size_t text_size = strnlen(packed->data, packed->size) + 1;
    if (text_size > packed->size) {
        return sk_fail(error, SK_FAILED, "the stored config is cut short");
    }
    sk_codec codec;
    sk_codec_unpack(&codec, packed->data + text_size, packed->size - text_size, error);
    sk_inputs_visit(&config->inputs, &codec);
    if (codec.failed) {
        return error->status;
    }
    const char *setting = sk_arena_keep(&config->arena, sk_format("ticks=%d", ticks));
    source.settings = &setting;
    source.setting_count = ticks >= 0;
    source.default_islands = 1;
    sk_reader reader = {config, &source, ".", error};
    return read_all(&reader, "the stored config", packed->data);
}

sk_status sk_config_unpack(sk_config *config, const sk_buffer *packed, int32_t ticks,
                           sk_error *error)
{
    return sk_config_unpack_with(config, packed, ticks, NULL, error);
}

sk_status sk_config_unpack_with(sk_config *config, const sk_buffer *packed, int32_t ticks,
                                const sk_registry *registry, sk_error *error)
{
    *config = (sk_config){0};
    return read_packed(config, packed, ticks, (sk_config_source){.registry = registry}, error);
}

sk_status sk_config_unpack_to_look(sk_config *config, const sk_buffer *packed, sk_error *error)
{
    const sk_registry *built_in = sk_registry_now();
    while (built_in->earlier) {
        built_in = built_in->earlier;
    }
    *config = (sk_config){0};
    sk_config_source source = {.registry = built_in, .only_looks = true};
    return read_packed(config, packed, -1, source, error);
}

/* A file on disk may be called what a stored input is, and the stored one would be taken for it. */
static void prefer_files_on_disk(cJSON *node)
{
    for (cJSON *child = node->child; child; child = child->next) {
        prefer_files_on_disk(child);
    }
    const char *name = cJSON_GetStringValue(node);
    bool names_file = name && node->string &&
                      (strcmp(node->string, "file") == 0 || strcmp(node->string, "genome") == 0);
    if (names_file && strncmp(name, SK_INPUTS_FOLDER "/", strlen(SK_INPUTS_FOLDER "/")) == 0 &&
        sk_file_exists(name)) {
        char *distinct = sk_format("./%s", name);
        sk_json_set_text(node, distinct);
        free(distinct);
    }
}

/* A message names no line, since nobody has seen the text that is read. */
sk_status sk_config_revise(sk_config *revised, sk_config *config, const cJSON *event, int32_t ticks,
                           sk_error *error)
{
    *revised = (sk_config){.inputs.may_grow = true};
    sk_config longer = {.resolved = sk_json_copy(config->resolved), .inputs = config->inputs};
    if (event) {
        cJSON *added = sk_json_copy(event);
        prefer_files_on_disk(added);
        cJSON_AddItemToArray(sk_json_get(longer.resolved, "events"), added);
    }
    sk_buffer packed = {0};
    sk_config_pack(&longer, &packed);
    cJSON_Delete(longer.resolved);
    sk_status status = read_packed(revised, &packed, ticks,
                                   (sk_config_source){.registry = config->plugins.registry}, error);
    sk_buffer_free(&packed);
    error->line = 0;
    return status;
}

void sk_config_set_ticks(sk_config *config, int32_t ticks)
{
    config->plan.ticks = ticks;
    sk_json_get(config->resolved, "ticks")->valuedouble = ticks;
}

void sk_config_free(sk_config *config)
{
    sk_routes_free(&config->plan.routes);
    sk_timetable_free(&config->plan.timetable);
    sk_census_free(&config->plan.census);
    cJSON_Delete(config->resolved);
    sk_inputs_free(&config->inputs);
    sk_buffer_free(&config->as_asked);
    sk_buffer_free(&config->notes);
    sk_arena_free(&config->arena);
    *config = (sk_config){0};
}
