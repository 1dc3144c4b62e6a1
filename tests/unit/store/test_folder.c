/* Which of a run folder's files are kept, and which may go. */
#include "store/folder.h"

#include <ftw.h>
#include <stdlib.h>

#include "fixture.h"
#include "formats/file.h"

#define CHECKPOINT(tick) "checkpoints/tick-0000000" #tick ".h5"
#define SNAPSHOT(tick) "snapshots/tick-0000000" #tick ".h5"
#define SEGMENT(first, last) "lineage/ticks-0000000" #first "-0000000" #last ".h5"

/* A new folder with these files, which are empty. */
#define FOLDER(...) make_folder((const char *[]){__VA_ARGS__, NULL})

static sk_folder make_folder(const char *const *names)
{
    char root[] = "/tmp/skerry-folder-XXXXXX";
    CU_ASSERT_PTR_NOT_NULL_FATAL(mkdtemp(root));
    sk_folder folder;
    sk_folder_init(&folder, root);
    for (sk_error error; *names; names++) {
        const char *path = sk_arena_keep(&folder.arena, sk_file_join(root, *names));
        CU_ASSERT_EQUAL(
            sk_directory_make(sk_arena_keep(&folder.arena, sk_file_folder(path)), &error), SK_OK);
        FILE *file = fopen(path, "we");
        CU_ASSERT(file && fclose(file) == 0);
    }
    return folder;
}

static bool has(sk_folder *folder, const char *name)
{
    return sk_file_exists(sk_arena_keep(&folder->arena, sk_file_join(folder->root, name)));
}

static int remove_one(const char *path, const struct stat *facts, int type, struct FTW *walk)
{
    (void)facts, (void)type, (void)walk;
    return remove(path);
}

static void discard(sk_folder *folder)
{
    CU_ASSERT_EQUAL(nftw(folder->root, remove_one, 4, FTW_DEPTH | FTW_PHYS), 0);
    sk_folder_free(folder);
}

static fixture *keeping(int keep, int archive)
{
    return fixture_open("{'world': {'width': 2, 'height': 2}, 'species': {'a': {'kind': 'blocks'}},"
                        "'checkpoint': {'keep': %d, 'archive': %d}}",
                        keep, archive);
}

TEST(only_whole_checkpoints_are_listed_and_the_newest_is_first)
{
    sk_folder folder = FOLDER(CHECKPOINT(100), CHECKPOINT(020), CHECKPOINT(300) ".partial",
                              CHECKPOINT(200) ".set-aside", "checkpoints/tick-7.h5");
    size_t count = 0;
    int64_t *ticks = sk_folder_list_checkpoints(&folder, &count);
    CU_ASSERT(count == 2 && ticks[0] == 100 && ticks[1] == 20);
    free(ticks);
    discard(&folder);
}

TEST(rotation_spares_the_newest_the_archived_and_the_start_of_a_branch)
{
    sk_folder folder =
        FOLDER(CHECKPOINT(050), CHECKPOINT(100), CHECKPOINT(200), CHECKPOINT(300), CHECKPOINT(350));
    fixture *world = keeping(1, 200);
    sk_config branch = world->config;
    branch.parent.digest = "0123456789abcdef";
    branch.parent.tick = 50;
    sk_error error;
    CU_ASSERT_EQUAL(sk_folder_rotate(&folder, &branch, &error), SK_OK);
    CU_ASSERT(has(&folder, CHECKPOINT(050)) && has(&folder, CHECKPOINT(200)));
    CU_ASSERT(has(&folder, CHECKPOINT(350)));
    CU_ASSERT(!has(&folder, CHECKPOINT(100)) && !has(&folder, CHECKPOINT(300)));
    fixture_close(world);
    discard(&folder);
}

TEST(going_back_sets_later_checkpoints_aside_and_removes_later_records)
{
    sk_folder folder = FOLDER(CHECKPOINT(100), CHECKPOINT(200), CHECKPOINT(300) ".partial",
                              SNAPSHOT(100), SNAPSHOT(150), SEGMENT(000, 100), SEGMENT(101, 200));
    sk_error error;
    CU_ASSERT_EQUAL(sk_folder_set_aside(&folder, 100, &error), SK_OK);
    CU_ASSERT_EQUAL(sk_folder_rewind_records(&folder, 100, &error), SK_OK);
    CU_ASSERT(has(&folder, CHECKPOINT(100)) && has(&folder, CHECKPOINT(200) ".set-aside"));
    CU_ASSERT(!has(&folder, CHECKPOINT(200)) && !has(&folder, CHECKPOINT(300) ".partial"));
    CU_ASSERT(has(&folder, SNAPSHOT(100)) && !has(&folder, SNAPSHOT(150)));
    CU_ASSERT(has(&folder, SEGMENT(000, 100)) && !has(&folder, SEGMENT(101, 200)));
    discard(&folder);
}

TEST(clearing_a_run_leaves_the_files_of_its_user)
{
    sk_folder folder = FOLDER("config.json", "stats.h5", CHECKPOINT(100), SNAPSHOT(100),
                              SEGMENT(000, 100), "notes.txt", "snapshots/best.png");
    sk_error error;
    CU_ASSERT_EQUAL(sk_folder_clear(&folder, &error), SK_OK);
    CU_ASSERT(has(&folder, "notes.txt") && has(&folder, "snapshots/best.png"));
    CU_ASSERT(!has(&folder, "config.json") && !has(&folder, "stats.h5"));
    CU_ASSERT(!has(&folder, CHECKPOINT(100)) && !has(&folder, SNAPSHOT(100)));
    CU_ASSERT(!has(&folder, "lineage"));
    discard(&folder);
}

TEST(force_replaces_a_run_but_never_a_config_that_no_run_wrote)
{
    fixture *world = keeping(2, 0);
    sk_folder run = FOLDER("config.json", "stats.h5", CHECKPOINT(100));
    sk_folder own = FOLDER("config.json");
    sk_error error;
    CU_ASSERT_EQUAL(sk_folder_check_free(&run, &world->config, false, &error), SK_BAD_INPUT);
    ASSERT_CONTAINS(error.message, "skerry resume");
    CU_ASSERT_EQUAL(sk_folder_check_free(&run, &world->config, true, &error), SK_OK);
    CU_ASSERT_EQUAL(sk_folder_check_free(&own, &world->config, true, &error), SK_BAD_INPUT);
    ASSERT_CONTAINS(error.message, "config.json is in the way");
    fixture_close(world);
    discard(&run);
    discard(&own);
}
