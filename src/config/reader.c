#include "config/reader.h"

#include <stdarg.h>
#include <stdlib.h>
#include <string.h>

#include "base/c_locale.h"
#include "formats/file.h"
#include "formats/text.h"
#include "formats/text_utf8.h"

enum { LONGEST_NAME = 60 };

sk_status sk_read_fields(sk_reader *reader, const sk_field *fields, cJSON *object, void *target,
                         const char *path)
{
    sk_field_reader how = {reader->error, .advise = sk_suggest_place};
    return sk_fields_read(fields, object, target, path, how);
}

static int by_key(const void *a, const void *b)
{
    return strcmp((*(cJSON *const *)a)->string, (*(cJSON *const *)b)->string);
}

static void sort_members(cJSON *object, size_t count)
{
    cJSON **members = sk_alloc(count, sizeof(void *));
    for (size_t i = 0; i < count; i++) {
        members[i] = cJSON_DetachItemViaPointer(object, object->child);
    }
    qsort(members, count, sizeof(void *), by_key);
    for (size_t i = 0; i < count; i++) {
        cJSON_AddItemToArray(object, members[i]);
    }
    free(members);
}

sk_status sk_read_entries(sk_reader *reader, cJSON *node, size_t most, const char *path)
{
    if (!cJSON_IsObject(node)) {
        return sk_json_fail(reader->error, node, "%s: expected an object of named entries, not %s",
                            path, sk_json_describe(node).text);
    }
    size_t count = 0;
    for (const cJSON *entry = node->child; entry; entry = entry->next) {
        const char *name = entry->string;
        if (!*name || strlen(name) > LONGEST_NAME || strpbrk(name, ".=")) {
            return sk_json_fail(reader->error, entry,
                                "%s: the name \"%.100s\" must have 1 to %d bytes, and no . or =",
                                path, name, LONGEST_NAME);
        }
        if (++count > most) {
            return sk_json_fail(reader->error, entry, "%s: there can be at most %zu", path, most);
        }
    }
    sort_members(node, count);
    return SK_OK;
}

sk_status sk_read_list(sk_reader *reader, const cJSON *node, const char *path)
{
    if (!cJSON_IsArray(node)) {
        return sk_json_fail(reader->error, node, "%s: expected a list, not %s", path,
                            sk_json_describe(node).text);
    }
    return SK_OK;
}

sk_status sk_read_blame(sk_reader *reader, const cJSON *node, const char *path)
{
    reader->error->line = sk_json_line(node);
    return sk_error_prefix(reader->error, "%s: ", path);
}

char *sk_read_file_name(sk_reader *reader, const cJSON *node)
{
    sk_arena *arena = &reader->config->arena;
    const char *folder = reader->folder;
    if (sk_json_line(node) == SK_LINE_OF_SETTING) {
        const char *file = reader->source->settings_file;
        folder = file ? sk_arena_keep(arena, sk_file_folder(file)) : ".";
    }
    return sk_arena_keep(arena, sk_file_join(folder, node->valuestring));
}

sk_status sk_read_input(sk_reader *reader, cJSON *node, const char *path, sk_input **input)
{
    if (!cJSON_IsString(node)) {
        return sk_json_fail(reader->error, node, "%s: expected the name of a file, not %s", path,
                            sk_json_describe(node).text);
    }
    const char *file = sk_read_file_name(reader, node);
    if (sk_inputs_open(&reader->config->inputs, file, input, reader->error) != SK_OK) {
        return sk_read_blame(reader, node, path);
    }
    const char *name = (*input)->name;
    if (name[sk_utf8_valid_length(name, strlen(name))] != '\0') {
        return sk_json_fail(reader->error, node,
                            "%s: %s names a file whose name is not UTF-8, so a run's config.json "
                            "could not hold it; rename the file",
                            path, sk_json_describe(node).text);
    }
    char *absolute = reader->source->in_place ? realpath(file, NULL) : NULL;
    sk_json_set_text(node, absolute ? absolute : name);
    free(absolute);
    return SK_OK;
}

sk_status sk_read_text(sk_reader *reader, const char *file, const sk_buffer *bytes,
                       const char **text)
{
    sk_buffer decoded = {0};
    bool assumed = false;
    sk_status status = sk_text_decode(bytes->data, bytes->size, &decoded, &assumed, reader->error);
    *text = sk_arena_keep(&reader->config->arena, decoded.data);
    if (status == SK_OK && assumed) {
        sk_read_note(reader, SK_ASSUMED_NOTE, file);
    }
    return status;
}

void sk_read_note(sk_reader *reader, const char *format, ...)
{
    char note[2048];
    va_list arguments;
    va_start(arguments, format);
    sk_vsnprintf(note, sizeof note, format, arguments);
    va_end(arguments);
    sk_buffer_print(&reader->config->notes, "%s\n", note);
}
