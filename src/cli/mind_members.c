#include "cli/mind_members.h"

#include <fcntl.h>
#include <spawn.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

/* One of DWARF's entries, as readelf prints it. */
typedef struct {
    size_t id, depth;
    bool is_struct, is_member, is_array;
    const char *name;
    size_t type, size, offset;
} entry;

typedef struct {
    entry *entries; /* by id */
    size_t count, capacity;
    const char **members;
    sk_arena *arena;
} listing;

static void read_attribute(entry *last, const char *line, sk_arena *arena)
{
    const char *value = strrchr(line, ':');
    if (!value) {
        return;
    }
    value += strspn(value, ": <");
    if (strstr(line, "DW_AT_name")) {
        last->name = sk_arena_keep(arena, sk_format("%.*s", (int)strcspn(value, " \t\n"), value));
    } else if (strstr(line, "DW_AT_type")) {
        last->type = strtoul(value, NULL, 0);
    } else if (strstr(line, "DW_AT_byte_size")) {
        last->size = strtoul(value, NULL, 0);
    } else if (strstr(line, "DW_AT_data_member_location")) {
        last->offset = strtoul(value, NULL, 0);
    }
}

/* An entry opens with " <DEPTH><ID>: ... (DW_TAG_...)". */
static void read_line(listing *self, const char *line)
{
    const char *gap = strstr(line, "><");
    if (strncmp(line, " <", 2) == 0 && gap) {
        self->entries =
            sk_reserve(self->entries, &self->capacity, self->count + 1, sizeof *self->entries);
        self->entries[self->count++] = (entry){
            strtoul(gap + 2, NULL, 16), strtoul(line + 2, NULL, 10),
            strstr(line, "(DW_TAG_structure_type)") != NULL,
            strstr(line, "(DW_TAG_member)") != NULL, strstr(line, "(DW_TAG_array_type)") != NULL};
    } else if (self->count > 0) {
        read_attribute(&self->entries[self->count - 1], line, self->arena);
    }
}

static void read_listing(listing *self, const char *file)
{
    int ends[2];
    if (pipe2(ends, O_CLOEXEC) != 0) {
        return;
    }
    posix_spawn_file_actions_t actions;
    posix_spawn_file_actions_init(&actions);
    posix_spawn_file_actions_adddup2(&actions, ends[1], STDOUT_FILENO);
    const char *words[] = {"readelf", "--debug-dump=info", file, NULL};
    pid_t child = 0;
    bool started = posix_spawnp(&child, words[0], &actions, NULL, (char **)words, environ) == 0;
    posix_spawn_file_actions_destroy(&actions);
    close(ends[1]);
    FILE *text = sk_allocated(fdopen(ends[0], "r"), BUFSIZ);
    char line[1024];
    while (fgets(line, sizeof line, text)) {
        read_line(self, line);
    }
    fclose(text);
    if (started) {
        waitpid(child, NULL, 0);
    }
}

/* The struct that a type is, through any typedefs; or NULL. */
static const entry *struct_of(const listing *self, size_t type)
{
    for (const entry *each = self->entries; each < self->entries + self->count; each++) {
        if (each->id == type) {
            bool is_alias = !each->is_array && each->size == 0;
            return each->is_struct ? each : (is_alias ? struct_of(self, each->type) : NULL);
        }
    }
    return NULL;
}

/* The member of `owner` that comes after the entry `after`, or NULL. */
static const entry *next_member(const listing *self, const entry *owner, const entry *after)
{
    const entry *end = self->entries + self->count;
    for (after++; after < end && after->depth > owner->depth; after++) {
        if (after->is_member && after->name && after->depth == owner->depth + 1) {
            return after;
        }
    }
    return NULL;
}

/* A member is taken to reach as far as the next. */
static void name_bytes(listing *self, const entry *owner, const char *path, size_t start,
                       size_t end)
{
    for (const entry *member = owner; (member = next_member(self, owner, member));) {
        char *name =
            sk_arena_keep(self->arena, sk_format("%s%s%s", path, *path ? "." : "", member->name));
        for (size_t byte = start + member->offset; byte < end; byte++) {
            self->members[byte] = name;
        }
        const entry *inner = struct_of(self, member->type);
        if (inner) {
            name_bytes(self, inner, name, start + member->offset, end);
        }
    }
}

static void print_blank_mind(const sk_species *species, sk_buffer *json)
{
    void *mind = memset(sk_alloc_aligned(1, species->mind_size), 0, species->mind_size);
    sk_codec codec;
    sk_codec_to_json(&codec, json);
    for (sk_section section = 0; section < SK_SECTIONS; section++) {
        species->kind->visit(species, mind, section, &codec);
    }
    sk_visit_leave(&codec);
    free(mind);
}

/* Nothing says which struct is the mind, so it is the one with the most members that `visit` names.
 * Having the mind's size counts as more than one, and is needed if they are few. */
static size_t likeness(const listing *self, const entry *candidate, size_t size, const char *json)
{
    size_t named = 0, count = 0;
    for (const entry *member = candidate; (member = next_member(self, candidate, member));) {
        char *key = sk_format("\"%s\":", member->name);
        named += strstr(json, key) != NULL;
        count++;
        free(key);
    }
    bool fits = candidate->size == size;
    return candidate->size > size || named == 0 || (!fits && 2 * named < count)
               ? 0
               : 2 * named + (fits ? 3 : 0);
}

const char **sk_mind_members(const char *file, const sk_species *species, sk_arena *arena)
{
    listing self = {.members = sk_arena_alloc(arena, species->mind_size, sizeof(char *)),
                    .arena = arena};
    sk_buffer json = {0};
    read_listing(&self, file);
    print_blank_mind(species, &json);
    const entry *mind = NULL;
    for (size_t i = 0, best = 0; i < self.count; i++) {
        const entry *each = &self.entries[i];
        size_t score = each->is_struct ? likeness(&self, each, species->mind_size, json.data) : 0;
        mind = score > best ? each : mind;
        best = score > best ? score : best;
    }
    if (mind) {
        name_bytes(&self, mind, "", 0, species->mind_size);
    }
    sk_buffer_free(&json);
    free(self.entries);
    return self.members;
}
