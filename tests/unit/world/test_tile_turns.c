#include "fixture.h"
#include "world/tile_turns.h"

/* As if the log had grown, and memory had then run out. */
static void fail_after_moving_the_log(sk_island *island, sk_ref *order, uint32_t count)
{
    (void)order;
    (void)count;
    sk_birth_log_free(&island->log);
    sk_fatal("out of memory");
}

static sk_status take_turns(void *turns, sk_error *error)
{
    (void)error;
    sk_tile_turns_take(turns, (uint32_t[]){1}, fail_after_moving_the_log);
    return SK_OK;
}

TEST(a_fault_in_a_turn_leaves_its_tile_nothing_to_free_twice)
{
    fixture *world =
        fixture_open("{'islands': {'count': 1}, 'species': {'a': {'kind': 'blocks'}}}");
    sk_island *island = world->island;
    sk_tile_turns turns = {0};
    sk_workers_renew(&turns.workers, island);
    sk_tile_turns_begin(&turns, sk_tiling_draw(&island->grid, SK_LONGEST_SIDE, island->streams));
    sk_tile_turns_deal(&turns, (sk_ref[]){sk_ref_of(0, 0)}, 1);
    sk_buffer_add(&turns.tiles[0].log.descents, &(sk_descent){0}, sizeof(sk_descent));
    sk_error error;
    CU_ASSERT_EQUAL(sk_try(take_turns, &turns, &error), SK_FAILED);
    CU_ASSERT_PTR_NULL(turns.tiles[0].log.descents.data);
    sk_tile_turns_free(&turns);
    fixture_close(world);
}
