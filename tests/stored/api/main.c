/* Uses every call, member and constant of the first release's C API, and checks the values that
 * release gave. It must go on working unchanged. Run it in a copy of its folder. */
#include <skerry/error.h>
#include <skerry/skerry.h>
#include <stdlib.h>
#include <string.h>

#define CHECK(condition) check(condition, #condition, __LINE__)

enum { POPULATION_AT_100 = 133, POPULATION_AT_300 = 125, BRANCH_POPULATION = 122 };

static sk_error error;
static char printed[1 << 24];

static void check(bool holds, const char *condition, int line)
{
    if (!holds) {
        fprintf(stderr, "line %d: %s is false; last error: %s\n", line, condition, error.message);
        exit(EXIT_FAILURE);
    }
}

static bool leads(void)
{
    return sk_rank() == 0;
}

static FILE *capture(void)
{
    FILE *file = tmpfile();
    CHECK(file != NULL);
    return file;
}

/* Reads the file into `printed` and closes it. Returns its number of lines. */
static int read_back(FILE *file)
{
    CHECK(file != NULL && fseek(file, 0, SEEK_SET) == 0);
    printed[fread(printed, 1, sizeof printed - 1, file)] = '\0';
    fclose(file);
    int lines = 0;
    for (const char *at = printed; *at; at++) {
        lines += *at == '\n';
    }
    return lines;
}

static bool was_printed(const char *text)
{
    return strstr(printed, text) != NULL;
}

typedef struct {
    int notes, warnings;
    bool stops; /* at the first report of progress */
    sk_progress progress;
} record;

static void on_message(void *context, sk_message_level level, const char *text)
{
    record *heard = context;
    heard->notes += level == SK_NOTE;
    heard->warnings += level == SK_WARNING;
    CHECK(*text && text[strlen(text) - 1] != '\n');
}

static void on_progress(void *context, const sk_progress *progress)
{
    record *heard = context;
    heard->progress = *progress;
    if (heard->stops) {
        heard->stops = false;
        sk_request_stop();
    }
}

static sk_listener listen_with(record *heard)
{
    return (sk_listener){.message = on_message, .progress = on_progress, .context = heard};
}

static sk_inspection inspect(const char *run)
{
    sk_inspection found;
    CHECK(sk_inspect(run, NULL, &found, &error) == SK_OK);
    return found;
}

static void use_errors(void)
{
    CHECK(SK_OK == 0 && SK_FAILED == 1 && SK_BAD_INPUT == 2 && SK_STOPPED == 75);
    sk_status status = sk_run(&(sk_run_options){.config = "broken.json", .out = "none"}, &error);
    CHECK(status == SK_BAD_INPUT && error.status == status);
    CHECK(error.line == 3 && strstr(error.message, "broken.json"));
}

static void use_check_and_schema(void)
{
    record heard = {0};
    const char *settings[] = {"ticks=7", "ticks=4321"};
    sk_run_options options = {.config = "config.json",
                              .settings = settings,
                              .setting_count = 2,
                              .listener = listen_with(&heard)};
    FILE *out = capture();
    CHECK(sk_check(&options, out, &error) == SK_OK && heard.notes > 0);
    CHECK(read_back(out) > 100 && was_printed("\"ticks\": 4321") && was_printed("\"yew\""));
    out = capture();
    CHECK(sk_schema(out, &error) == SK_OK);
    CHECK(read_back(out) > 0 && was_printed("\"$schema\"") && was_printed("\"travel_time\""));
}

static void use_run_and_resume(void)
{
    const char *settings[] = {"ticks=100"};
    sk_run_options run = {
        .config = "config.json", .settings = settings, .setting_count = 1, .out = "run"};
    CHECK(sk_run(&run, &error) == SK_OK);
    CHECK(sk_run(&run, &error) == SK_BAD_INPUT);
    run.force = true;
    CHECK(sk_run(&run, &error) == SK_OK);
    CHECK(inspect("run").population == POPULATION_AT_100);

    record heard = {0};
    sk_resume_options resume = {.folder = "run", .ticks = 300, .listener = listen_with(&heard)};
    CHECK(sk_resume(&resume, &error) == SK_OK);
    sk_inspection end = inspect("run");
    CHECK(strcmp(end.status, "finished") == 0 && end.tick == 300 && end.last_tick == 300);
    CHECK(end.population == POPULATION_AT_300 && strlen(end.digest) == 16);
    sk_progress last = heard.progress;
    if (leads()) {
        CHECK(heard.notes > 0 && last.population == POPULATION_AT_300);
        CHECK(last.first_tick == 100 && last.tick == 300 && last.last_tick == 300);
        CHECK(last.steps_per_second > 0 && last.seconds_left == 0);
    } else {
        CHECK(heard.notes == 0 && last.tick == 0);
    }
}

static void use_a_branch(void)
{
    const char *settings[] = {"seed=5"};
    sk_run_options options = {.config = "config.json",
                              .settings = settings,
                              .setting_count = 1,
                              .from = "run/checkpoints/tick-0000000200.h5",
                              .out = "branch"};
    CHECK(sk_run(&options, &error) == SK_OK);
    CHECK(inspect("branch").population == BRANCH_POPULATION);
}

static void use_a_warning(void)
{
    record heard = {0};
    const char *settings[] = {"ticks=2", "events=[{\"at\": 1, \"kill\": 1}]"};
    sk_run_options options = {.config = "config.json",
                              .settings = settings,
                              .setting_count = 2,
                              .out = "extinct",
                              .listener = listen_with(&heard)};
    CHECK(sk_run(&options, &error) == SK_OK && (heard.warnings > 0) == leads());
    sk_inspection found;
    CHECK(sk_inspect("extinct", &options.listener, &found, &error) == SK_OK);
    CHECK(found.tick == 2 && found.population == 0);
}

static void use_time_limits(void)
{
    sk_run_options run = {.config = "config.json", .out = "limited", .max_wall = 1e-3};
    CHECK(sk_run(&run, &error) == SK_STOPPED);
    sk_resume_options resume = {.folder = "limited", .max_wall = 1e-3};
    CHECK(sk_resume(&resume, &error) == SK_STOPPED);
    resume.max_wall = 0;
    CHECK(sk_resume(&resume, &error) == SK_OK);
    CHECK(strcmp(inspect("limited").digest, inspect("run").digest) == 0);
}

static void use_a_request_to_stop(void)
{
    record heard = {.stops = true};
    sk_run_options run = {
        .config = "config.json", .out = "stopped", .listener = listen_with(&heard)};
    CHECK(sk_run(&run, &error) == SK_STOPPED && error.status == SK_STOPPED);
    sk_inspection found = inspect("stopped");
    CHECK(found.tick > 0 && found.tick < found.last_tick);
    CHECK(sk_resume(&(sk_resume_options){.folder = "stopped"}, &error) == SK_OK);
    CHECK(strcmp(inspect("stopped").digest, inspect("run").digest) == 0);
}

static int count_creatures(const sk_creatures_options *options)
{
    FILE *out = capture();
    CHECK(sk_creatures(options, out, &error) == SK_OK);
    return read_back(out);
}

static void use_creatures(void)
{
    record heard = {0};
    sk_creatures_options options = {.run = "run", .listener = listen_with(&heard)};
    CHECK(count_creatures(&options) == POPULATION_AT_300);
    options.island = "elm";
    options.species = "drifter";
    CHECK(count_creatures(&options) == 8 && !was_printed("grazer"));
    int64_t id = strtoll(strstr(printed, "\"id\":") + strlen("\"id\":"), NULL, 10);
    options.id = &id;
    CHECK(count_creatures(&options) == 1 && was_printed("\"island\":1,"));
}

static void use_sweep(void)
{
    record heard = {0};
    int64_t count = 0;
    int64_t task = 3;
    sk_sweep_options options = {
        .sweep = "sweep.json", .out = "sweep", .max_wall = 1e-3, .listener = listen_with(&heard)};
    CHECK(sk_sweep_count(&options, &count, &error) == SK_OK && count == 4);
    CHECK(sk_sweep(&options, &error) == SK_STOPPED);
    options.max_wall = 0;
    options.task = &task;
    CHECK(sk_sweep(&options, &error) == SK_OK);
    CHECK(inspect("sweep/short_probability=0.2-756382188aae/replicate-1").population == 88);
    options.task = NULL;
    CHECK(sk_sweep(&options, &error) == SK_OK && (heard.notes > 0 || !leads()));
    CHECK(inspect("sweep/short_probability=0.2-756382188aae/replicate-0").population == 81);
}

static void use_assay(sk_learned learned, const char *row)
{
    record heard = {0};
    const char *runs[] = {"run", "branch"};
    sk_assay_options options = {.runs = runs,
                                .run_count = 2,
                                .species = "grazer",
                                .sample = 9,
                                .duration = 40,
                                .repeats = 2,
                                .seed = 11,
                                .learned = learned,
                                .natives = true,
                                .listener = listen_with(&heard)};
    enum { LINES = 1 + 2 * 4 * 2 * 2 }; /* runs, sources, habitats and repeats */
    FILE *out = capture();
    CHECK(sk_assay(&options, out, &error) == SK_OK);
    CHECK(read_back(out) == (leads() ? LINES : 0) && was_printed(row) == leads());
    options.out = "assay.csv";
    CHECK(sk_assay(&options, stdout, &error) == SK_OK);
    if (leads()) {
        CHECK(read_back(fopen("assay.csv", "r")) == LINES && was_printed(row));
    }
}

int main(void)
{
    int given_rank = sk_rank();
    CHECK(sk_start(&error) == SK_OK && sk_rank() == given_rank);
    use_errors();
    use_run_and_resume();
    use_a_branch();
    use_a_warning();
    use_time_limits();
    use_a_request_to_stop();
    if (leads()) {
        use_check_and_schema();
        use_creatures();
    }
    use_sweep();
    use_assay(SK_LEARNED_FORGET, "branch,300,grazer,yew,south,south,forget,1,9,9,1505,90,41");
    use_assay(SK_LEARNED_KEEP, "branch,300,grazer,yew,south,south,keep,1,9,9,2188,85,28");
    use_assay(SK_LEARNED_OFF, "branch,300,grazer,yew,south,south,off,1,9,9,1850,119,58");
    printf("rank %d of skerry %s\n", sk_rank(), sk_version());
    sk_finish();
    return EXIT_SUCCESS;
}
