/* Small worlds, since a fuzzer learns by the number of inputs that it tries. They come from the
 * scenarios, so that a new kind joins by itself. */
#include <string.h>

#include "formats/file.h"
#include "fuzz.h"

enum { MOST_EXAMPLES = 64 };

static fuzz_example examples[MOST_EXAMPLES];
static size_t example_count;

static void cap_numbers(cJSON *node)
{
    static const struct {
        const char *key;
        double most;
    } caps[] = {{"width", 7}, {"height", 6}, {"count", 2}, {"size", 6}, {"interval", 3}};
    for (cJSON *child = node->child; child; child = child->next) {
        for (size_t i = 0; i < SK_COUNT(caps) && child->string; i++) {
            if (cJSON_IsNumber(child) && strcmp(child->string, caps[i].key) == 0 &&
                child->valuedouble > caps[i].most) {
                child->valuedouble = caps[i].most;
            }
        }
        if (!child->string || strcmp(child->string, "islands") != 0) {
            cap_numbers(child);
        }
    }
}

static void add_example(const char *path)
{
    fuzz_example *example = &examples[example_count++];
    sk_buffer bytes = fuzz_read(path);
    cJSON *root = NULL;
    sk_error error;
    if (sk_json_parse(bytes.data, &root, &error) != SK_OK) {
        fuzz_fail(path, error.message);
    }
    cap_numbers(root);
    sk_json_write(&example->text, root, false);
    cJSON_Delete(root);
    sk_buffer_free(&bytes);

    fuzz_mount("config.json", example->text.data, example->text.size);
    sk_config_source source = {.file = "config.json", .default_islands = 1};
    if (sk_config_load(&example->config, &source, &error) != SK_OK) {
        fuzz_fail(path, error.message);
    }
    fuzz_unmount();
}

size_t fuzz_example_count(void)
{
    if (example_count == 0) {
        static const char folder[] = PROJECT_ROOT "/tests/scenarios";
        static sk_arena arena; /* holds the mounted files */
        size_t count = 0;
        const char **names = sk_directory_list(folder, &count, &arena);
        for (size_t i = 0; i < count; i++) {
            if (sk_file_ends_with(names[i], ".csv") || sk_file_ends_with(names[i], ".asc")) {
                sk_buffer bytes = fuzz_read(sk_arena_keep(&arena, sk_file_join(folder, names[i])));
                fuzz_keep_mounted(names[i], sk_arena_keep(&arena, bytes.data), bytes.size);
            }
        }
        for (size_t i = 0; i < count && example_count < MOST_EXAMPLES; i++) {
            if (sk_file_ends_with(names[i], ".json")) {
                add_example(sk_arena_keep(&arena, sk_file_join(folder, names[i])));
            }
        }
    }
    return example_count;
}

const fuzz_example *fuzz_example_at(size_t variant)
{
    return &examples[variant % fuzz_example_count()];
}

size_t fuzz_species_count(void)
{
    size_t count = 0;
    for (size_t i = 0; i < fuzz_example_count(); i++) {
        count += examples[i].config.plan.model.species_count;
    }
    return count;
}

fuzz_species fuzz_species_at(size_t variant)
{
    fuzz_species found = {examples, (uint32_t)(variant % fuzz_species_count())};
    while (found.species >= found.example->config.plan.model.species_count) {
        found.species -= found.example->config.plan.model.species_count;
        found.example++;
    }
    return found;
}
