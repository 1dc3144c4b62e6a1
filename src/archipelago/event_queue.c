#include "archipelago/event_queue.h"

#include "base/maths.h"

void sk_event_queue_init(sk_event_queue *queue, const sk_timetable *timetable, uint32_t island,
                         int32_t habitat, sk_event_filter wanted)
{
    const sk_place_index *index = &timetable->by_place;
    *queue = (sk_event_queue){timetable, wanted};
    queue->unstarted[SK_QUEUE_SHARED] = sk_place_index_find(index, SK_EVERYWHERE);
    queue->unstarted[SK_QUEUE_OF_ISLAND] = sk_place_index_find(index, island);
    if (habitat != SK_NO_HABITAT) {
        queue->unstarted[SK_QUEUE_OF_HABITAT] =
            sk_place_index_find(index, SK_HABITAT_PLACES + (uint32_t)habitat);
    }
}

void sk_event_queue_free(sk_event_queue *queue)
{
    free(queue->repeats);
    *queue = (sk_event_queue){0};
}

static bool precedes(sk_occasion a, sk_occasion b)
{
    return a.tick != b.tick ? a.tick < b.tick : a.event < b.event;
}

/* The list that holds the next event to start, or NULL. */
static sk_placed_list *next_list(sk_event_queue *queue)
{
    for (;;) {
        sk_placed_list *list = sk_placed_first(queue->unstarted, SK_QUEUE_LISTS);
        if (!list || !queue->wanted ||
            queue->wanted(queue->timetable, &queue->timetable->events[list->at->item])) {
            return list;
        }
        sk_placed_take(list);
    }
}

int64_t sk_event_queue_next_start(sk_event_queue *queue)
{
    const sk_placed_list *list = next_list(queue);
    return list ? list->at->rank : SK_NO_MORE;
}

int64_t sk_event_queue_next(sk_event_queue *queue)
{
    return sk_min(sk_event_queue_next_start(queue),
                  queue->repeat_count > 0 ? queue->repeats[0].tick : SK_NO_MORE);
}

void sk_event_queue_push(sk_event_queue *queue, sk_occasion occasion)
{
    if (occasion.tick == SK_NO_MORE) {
        return;
    }
    size_t at = queue->repeat_count++;
    sk_occasion *heap = queue->repeats =
        sk_reserve(queue->repeats, &queue->repeat_capacity, queue->repeat_count, sizeof occasion);
    for (; at > 0 && precedes(occasion, heap[(at - 1) / 2]); at = (at - 1) / 2) {
        heap[at] = heap[(at - 1) / 2];
    }
    heap[at] = occasion;
}

static sk_occasion pop_repeat(sk_event_queue *queue)
{
    sk_occasion *heap = queue->repeats;
    sk_occasion first = heap[0];
    sk_occasion last = heap[--queue->repeat_count];
    size_t at = 0;
    for (size_t child = 1; child < queue->repeat_count; child = 2 * at + 1) {
        child += child + 1 < queue->repeat_count && precedes(heap[child + 1], heap[child]);
        if (!precedes(heap[child], last)) {
            break;
        }
        heap[at] = heap[child];
        at = child;
    }
    heap[at] = last;
    return first;
}

sk_occasion sk_event_queue_pop(sk_event_queue *queue)
{
    sk_placed_list *list = next_list(queue);
    if (list) {
        sk_occasion start = {list->at->rank, &queue->timetable->events[list->at->item]};
        if (queue->repeat_count == 0 || precedes(start, queue->repeats[0])) {
            sk_placed_take(list);
            return start;
        }
    }
    return pop_repeat(queue);
}

static void push_after(sk_event_queue *queue, const sk_event *event, int64_t tick)
{
    sk_event_queue_push(queue, (sk_occasion){sk_event_next(event, tick), event});
}

const sk_event *sk_event_queue_take(sk_event_queue *queue, int64_t tick)
{
    while (sk_event_queue_next(queue) <= tick) {
        sk_occasion next = sk_event_queue_pop(queue);
        push_after(queue, next.event, next.tick == tick ? tick : tick - 1);
        if (next.tick == tick) {
            return next.event;
        }
    }
    return NULL;
}

static int by_time(const void *a, const void *b)
{
    const sk_occasion *x = a;
    const sk_occasion *y = b;
    return precedes(*y, *x) - precedes(*x, *y);
}

typedef struct {
    sk_occasion *occasions;
    size_t count, capacity;
} batch;

/* Pops events up to `tick`, or up to and including the next ramp to start. The batch gets each
 * one's last occasion by then. */
static void pop_batch(sk_event_queue *queue, int64_t tick, batch *due)
{
    const sk_event *ramp = NULL;
    for (due->count = 0; !ramp && sk_event_queue_next(queue) <= tick;) {
        sk_occasion next = sk_event_queue_pop(queue);
        due->occasions = sk_reserve(due->occasions, &due->capacity, due->count + 1, sizeof next);
        due->occasions[due->count++] = next;
        ramp = next.event->deed == SK_DO_RAMP && next.tick == next.event->at ? next.event : NULL;
    }
    for (size_t i = 0; i < due->count; i++) {
        const sk_event *event = due->occasions[i].event;
        due->occasions[i].tick = sk_event_last(event, ramp ? ramp->at - (event > ramp) : tick);
    }
    if (due->count > 1) {
        qsort(due->occasions, due->count, sizeof *due->occasions, by_time);
    }
}

void sk_event_queue_skip(sk_event_queue *queue, int64_t tick,
                         void (*visit)(void *context, sk_occasion occasion), void *context)
{
    batch due = {0};
    while (sk_event_queue_next(queue) <= tick) {
        pop_batch(queue, tick, &due);
        for (size_t i = 0; i < due.count; i++) {
            visit(context, due.occasions[i]);
            push_after(queue, due.occasions[i].event, due.occasions[i].tick);
        }
    }
    free(due.occasions);
}
