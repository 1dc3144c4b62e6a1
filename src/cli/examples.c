#include "cli/examples.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "formats/file.h"
#include "formats/json.h"
#include "formats/shell.h"

typedef struct {
    const char *name, *path;
    bool is_sweep;
    bool is_code; /* a folder, which is copied whole */
} example;

typedef struct {
    const char *path;
    const char *name; /* within the new folder */
    sk_buffer bytes;
} copy;

typedef struct {
    example *examples;
    size_t example_count, example_capacity;
    copy *copies;
    size_t copy_count, copy_capacity;
    const char *out;    /* NULL for the working folder */
    sk_buffer commands; /* that run the copy */
    sk_arena arena;
} catalogue;

static const char *stem_of(const char *path, sk_arena *arena)
{
    const char *name = sk_file_name(path);
    size_t length = strlen(name) - (sk_file_ends_with(name, ".json") ? strlen(".json") : 0);
    return sk_arena_keep(arena, sk_format("%.*s", (int)length, name));
}

static void add_examples(catalogue *self, const char *folder, bool are_sweeps)
{
    size_t count = 0;
    const char **files = sk_directory_list(folder, &count, &self->arena);
    for (size_t i = 0; i < count; i++) {
        if (sk_file_ends_with(files[i], ".json")) {
            self->examples = sk_reserve(self->examples, &self->example_capacity,
                                        self->example_count + 1, sizeof *self->examples);
            self->examples[self->example_count++] =
                (example){stem_of(files[i], &self->arena),
                          sk_arena_keep(&self->arena, sk_file_join(folder, files[i])), are_sweeps};
        }
    }
}

static void add_code(catalogue *self, const char *folder)
{
    size_t count = 0;
    const char **names = sk_directory_list(folder, &count, &self->arena);
    for (size_t i = 0; i < count; i++) {
        const char *path = sk_arena_keep(&self->arena, sk_file_join(folder, names[i]));
        if (sk_directory_exists(path)) {
            self->examples = sk_reserve(self->examples, &self->example_capacity,
                                        self->example_count + 1, sizeof *self->examples);
            self->examples[self->example_count++] = (example){names[i], path, .is_code = true};
        }
    }
}

static catalogue open_catalogue(const char *folder)
{
    catalogue self = {0};
    add_examples(&self, folder, false);
    add_examples(&self, sk_arena_keep(&self.arena, sk_file_join(folder, "sweeps")), true);
    add_code(&self, sk_arena_keep(&self.arena, sk_file_join(folder, "../examples")));
    return self;
}

static void close_catalogue(catalogue *self)
{
    for (size_t i = 0; i < self->copy_count; i++) {
        sk_buffer_free(&self->copies[i].bytes);
    }
    free(self->copies);
    free(self->examples);
    sk_buffer_free(&self->commands);
    sk_arena_free(&self->arena);
}

/* The first sentence of the comment that opens the file. */
static void print_summary(const char *text)
{
    for (const char *gap = ""; strncmp(text, "// ", 3) == 0; gap = " ") {
        text += 3;
        size_t length = 0;
        bool ends = false;
        for (; !ends && text[length] && text[length] != '\n'; length++) {
            ends = strchr(".?", text[length]) && strchr(" \n", text[length + 1]);
        }
        printf("%s%.*s", gap, (int)length, text);
        text = ends || !text[length] ? "" : text + length + 1;
    }
    printf("\n");
}

sk_status sk_examples_list(const char *folder, sk_error *error)
{
    catalogue self = open_catalogue(folder);
    sk_status status = SK_OK;
    for (size_t i = 0; i < self.example_count && status == SK_OK; i++) {
        const example *each = &self.examples[i];
        if (each->is_code) {
            printf("%s%s%s", i > 0 && each[-1].is_code ? ", " : "\ncode of your own: ", each->name,
                   i + 1 < self.example_count ? "" : "\n");
            continue;
        }
        if (i == 0 || each->is_sweep != each[-1].is_sweep) {
            printf("%s%s:\n", i > 0 ? "\n" : "", each->is_sweep ? "sweeps" : "configs");
        }
        sk_buffer text = {0};
        status = sk_file_read(each->path, &text, error);
        printf("  %-18s ", each->name);
        print_summary(status == SK_OK ? text.data : "");
        sk_buffer_free(&text);
    }
    printf("\n`skerry init NAME` copies one here, with the files that it names.\n");
    close_catalogue(&self);
    return status;
}

static sk_status find_example(catalogue *self, const char *name, const example **found,
                              sk_error *error)
{
    const char *stem = stem_of(name, &self->arena);
    const char **names = sk_arena_alloc(&self->arena, self->example_count, sizeof *names);
    for (size_t i = 0; i < self->example_count; i++) {
        names[i] = self->examples[i].name;
        if (strcmp(names[i], stem) == 0) {
            *found = &self->examples[i];
            return SK_OK;
        }
    }
    sk_error_set(error, SK_BAD_INPUT, "there is no example \"%s\"", name);
    sk_error_suggest(error, stem, names, self->example_count);
    return SK_BAD_INPUT;
}

/* A copy keeps within its folder, so a path that leads up and out of the example's is cut short. */
static const char *kept_inside(const char *path)
{
    while (strncmp(path, "../", 3) == 0) {
        path += 3;
    }
    return path;
}

/* Changes the text, and not the parsed file, to keep its comments. */
static void keep_path_inside(sk_buffer *text, const char *path)
{
    char *at = strstr(text->data, path);
    if (at) {
        size_t cut = (size_t)(kept_inside(path) - path);
        memmove(at, at + cut, strlen(at + cut) + 1);
        text->size -= cut;
    }
}

static const char *join(catalogue *self, const char *folder, const char *name)
{
    return sk_arena_keep(&self->arena, sk_file_join(folder, name));
}

static const char *beside(catalogue *self, const char *file, const char *name)
{
    bool has_folder = strchr(file, '/') != NULL;
    return has_folder ? join(self, sk_arena_keep(&self->arena, sk_file_folder(file)), name) : name;
}

static const char *place_of(catalogue *self, const char *name)
{
    return self->out ? join(self, self->out, name) : name;
}

static sk_status add_file(catalogue *self, const char *path, const char *name, sk_error *error);
static sk_status add_example(catalogue *self, const example *chosen, sk_error *error);

/* A folder of data comes whole, since a table names maps, and a README says where they are from. */
static sk_status add_folder_of(catalogue *self, const char *path, const char *name, sk_error *error)
{
    size_t count = 0;
    const char **files = sk_directory_list(beside(self, path, "."), &count, &self->arena);
    sk_status status = SK_OK;
    for (size_t i = 0; i < count && status == SK_OK; i++) {
        const char *file = beside(self, path, files[i]);
        if (!sk_directory_exists(file)) {
            status = add_file(self, file, beside(self, name, files[i]), error);
        }
    }
    return status;
}

/* Adds what the text in `node` names: a file; or, for a sweep's `from`, the example that makes it.
 * `holder` is the number of the copy that holds it. */
static sk_status add_named(catalogue *self, size_t holder, const cJSON *node, sk_error *error)
{
    const char *text = sk_arena_keep(&self->arena, sk_copy_text(node->valuestring));
    const char *path = beside(self, self->copies[holder].path, text);
    const char *name = beside(self, self->copies[holder].name, kept_inside(text));
    const example *burn_in = NULL;
    if (node->string && strcmp(node->string, "from") == 0 && strchr(text, '/') &&
        find_example(self, text, &burn_in, error) == SK_OK) {
        keep_path_inside(&self->copies[holder].bytes, text);
        return add_example(self, burn_in, error);
    }
    if (!sk_file_exists(path) || sk_directory_exists(path)) {
        return SK_OK;
    }
    keep_path_inside(&self->copies[holder].bytes, text);
    bool is_data = strchr(kept_inside(text), '/') && !sk_file_ends_with(text, ".json");
    return (is_data ? add_folder_of : add_file)(self, path, name, error);
}

static sk_status add_all_named(catalogue *self, size_t holder, const cJSON *node, sk_error *error)
{
    sk_status status = cJSON_IsString(node) ? add_named(self, holder, node, error) : SK_OK;
    for (const cJSON *child = node->child; child && status == SK_OK; child = child->next) {
        status = add_all_named(self, holder, child, error);
    }
    return status;
}

static sk_status add_file(catalogue *self, const char *path, const char *name, sk_error *error)
{
    for (size_t i = 0; i < self->copy_count; i++) {
        if (strcmp(self->copies[i].name, name) == 0) {
            return SK_OK;
        }
    }
    size_t added = self->copy_count++;
    self->copies = sk_reserve(self->copies, &self->copy_capacity, added + 1, sizeof *self->copies);
    self->copies[added] = (copy){path, name};
    sk_status status = sk_file_read(path, &self->copies[added].bytes, error);
    cJSON *root = NULL;
    if (status == SK_OK && sk_file_ends_with(path, ".json")) {
        status = sk_json_parse(self->copies[added].bytes.data, &root, error) == SK_OK
                     ? add_all_named(self, added, root, error)
                     : sk_error_locate(error, path);
    }
    cJSON_Delete(root);
    return status;
}

static void suggest_building(catalogue *self)
{
    const char *build = place_of(self, "build");
    sk_buffer *out = &self->commands;
    sk_buffer_print(out, "    cmake -S %s -B %s -Dskerry_DIR=\"$(skerry about --cmake)\"\n",
                    sk_shell_path(self->out ? self->out : ".").text, sk_shell_path(build).text);
    sk_buffer_print(out, "    cmake --build %s\n", sk_shell_path(build).text);
}

/* Its plugin is named after it, and is in Python unless there is something to build. */
static sk_status add_code_example(catalogue *self, const example *chosen, sk_error *error)
{
    bool is_built = sk_file_exists(join(self, chosen->path, "CMakeLists.txt"));
    if (is_built) {
        suggest_building(self);
    }
    const char *plugin =
        sk_arena_keep(&self->arena, sk_format(is_built ? "build/%s.so" : "%s.py", chosen->name));
    sk_buffer_print(&self->commands, "    skerry run %s --plugin %s --out %s\n",
                    sk_shell_path(place_of(self, "config.json")).text,
                    sk_shell_path(place_of(self, plugin)).text,
                    sk_shell_path(place_of(self, join(self, "runs", chosen->name))).text);
    return add_folder_of(self, join(self, chosen->path, "config.json"), "config.json", error);
}

static sk_status add_example(catalogue *self, const example *chosen, sk_error *error)
{
    if (chosen->is_code) {
        return add_code_example(self, chosen, error);
    }
    const char *name = sk_file_name(chosen->path);
    sk_status status = add_file(self, chosen->path, name, error);
    sk_buffer_print(&self->commands, "    skerry %s %s --out %s\n",
                    chosen->is_sweep ? "sweep" : "run", sk_shell_path(place_of(self, name)).text,
                    sk_shell_path(place_of(self, join(self, "runs", chosen->name))).text);
    return status;
}

/* Examples share files, so one that is there already, unchanged, is not in the way. */
static sk_status check_free(const char *path, const sk_buffer *bytes, sk_error *error)
{
    struct stat info;
    sk_buffer there = {0};
    bool is_free = lstat(path, &info) != 0 ||
                   (sk_file_read(path, &there, error) == SK_OK && there.size == bytes->size &&
                    memcmp(there.data, bytes->data, there.size) == 0);
    sk_buffer_free(&there);
    return is_free ? SK_OK
                   : sk_fail(error, SK_BAD_INPUT,
                             "%s is in the way, so nothing was copied; choose a folder with --out",
                             path);
}

static sk_status write_copy(catalogue *self, const copy *file, sk_error *error)
{
    const char *path = place_of(self, file->name);
    const char *folder = sk_arena_keep(&self->arena, sk_file_folder(path));
    if (sk_file_exists(path)) {
        return SK_OK;
    }
    sk_status status = sk_directory_make(folder, error);
    status =
        status == SK_OK ? sk_file_write(path, file->bytes.data, file->bytes.size, error) : status;
    if (status == SK_OK) {
        printf("wrote %s\n", path);
    }
    return status;
}

sk_status sk_examples_copy(const char *folder, const char *name, const char *out, sk_error *error)
{
    if (out && sk_file_exists(out) && !sk_directory_exists(out)) {
        return sk_fail(error, SK_BAD_INPUT, "%s is a file, but --out needs a folder", out);
    }
    catalogue self = open_catalogue(folder);
    self.out = out;
    const example *chosen = NULL;
    sk_status status = find_example(&self, name, &chosen, error);
    status = status == SK_OK ? add_example(&self, chosen, error) : status;
    for (size_t i = 0; i < self.copy_count && status == SK_OK; i++) {
        status = check_free(place_of(&self, self.copies[i].name), &self.copies[i].bytes, error);
    }
    for (size_t i = 0; i < self.copy_count && status == SK_OK; i++) {
        status = write_copy(&self, &self.copies[i], error);
    }
    if (status == SK_OK) {
        printf("To run it:\n%s", self.commands.data);
    }
    close_catalogue(&self);
    return status;
}
