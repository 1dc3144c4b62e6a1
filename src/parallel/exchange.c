/* A message is tickets and packed creatures, zeros up to a multiple of 8 bytes, then a trailer. */
#include "parallel/exchange.h"

#include <stdlib.h>
#include <string.h>

#include "base/hash.h"
#include "base/maths.h"
#include "parallel/transport.h"

/* The trailer's words. The checksum covers everything before it. */
enum { VERSION, DEPARTURE, SIZE, CHECKSUM, TRAILER_WORDS };

static sk_peer *list_peers(const bool *wanted, const sk_team *team, size_t *count, int64_t heard)
{
    for (int rank = 0; rank < team->size; rank++) {
        *count += wanted[rank] && rank != team->rank;
    }
    sk_peer *peers = sk_alloc(*count, sizeof *peers);
    for (int rank = 0, i = 0; rank < team->size; rank++) {
        if (wanted[rank] && rank != team->rank) {
            peers[i++] = (sk_peer){.rank = rank, .heard = heard};
        }
    }
    return peers;
}

void sk_exchange_init(sk_exchange *exchange, sk_share *share, int64_t tick)
{
    const sk_routes *routes = &share->sim.plan->routes;
    *exchange = (sk_exchange){share, .sent = tick - tick % share->sim.plan->migration.interval};
    bool *to = sk_alloc((size_t)share->team->size, sizeof *to);
    bool *from = sk_alloc((size_t)share->team->size, sizeof *from);
    /* In a complete topology, any one island reaches all the ranks that the others do. */
    uint32_t count = routes->complete ? share->sim.count > 0 : share->sim.count;
    for (uint32_t d = 0; d < count; d++) {
        uint32_t island = share->sim.demes[d].island.index;
        for (uint32_t i = 0; i < sk_routes_out_count(routes, island); i++) {
            to[share->owners[sk_routes_out(routes, island, i).to]] = true;
        }
        uint64_t end = sk_routes_first_in(routes, island + 1);
        for (uint64_t number = sk_routes_first_in(routes, island); number < end; number++) {
            from[share->owners[sk_route_at(routes, number).from]] = true;
        }
    }
    exchange->targets = list_peers(to, share->team, &exchange->target_count, 0);
    exchange->sources = list_peers(from, share->team, &exchange->source_count, exchange->sent);
    free(to);
    free(from);
}

static void finish_sends(sk_exchange *exchange, bool waits)
{
    size_t kept = 0;
    for (size_t i = 0; i < exchange->request_count; i++) {
        if (sk_transport_done(exchange->requests[i], waits)) {
            free(exchange->parcels[i]);
        } else {
            exchange->requests[kept] = exchange->requests[i];
            exchange->parcels[kept++] = exchange->parcels[i];
        }
    }
    exchange->request_count = kept;
}

void sk_exchange_nudge(sk_exchange *exchange)
{
    finish_sends(exchange, false);
}

void sk_exchange_free(sk_exchange *exchange)
{
    finish_sends(exchange, true);
    for (size_t i = 0; i < exchange->target_count; i++) {
        sk_buffer_free(&exchange->targets[i].mail);
    }
    free(exchange->targets);
    free(exchange->sources);
    free(exchange->requests);
    free(exchange->parcels);
    sk_buffer_free(&exchange->inbox);
    *exchange = (sk_exchange){0};
}

static int by_rank(const void *rank, const void *peer)
{
    return *(const int *)rank - ((const sk_peer *)peer)->rank;
}

void sk_exchange_load(sk_exchange *exchange, const sk_ticket *ticket, const char *parcel,
                      size_t size)
{
    sk_peer *peer = bsearch(&exchange->share->owners[ticket->to], exchange->targets,
                            exchange->target_count, sizeof(sk_peer), by_rank);
    if (!peer) {
        sk_fatal("a migrant is bound for island %u, to which there is no route", ticket->to);
    }
    sk_buffer_add(&peer->mail, parcel, size);
}

static void post(sk_exchange *exchange, sk_peer *target)
{
    sk_buffer *mail = &target->mail;
    uint64_t trailer[TRAILER_WORDS] = {SK_PACKED_VERSION, (uint64_t)exchange->sent, mail->size};
    sk_buffer_add(mail, (const char[8]){0}, sk_round_up(mail->size, 8) - mail->size);
    sk_buffer_add(mail, trailer, CHECKSUM * sizeof *trailer);
    trailer[CHECKSUM] = sk_hash(mail->data, mail->size, 0);
    sk_buffer_add(mail, &trailer[CHECKSUM], sizeof *trailer);
    size_t i = exchange->request_count++;
    exchange->requests =
        sk_reserve(exchange->requests, &exchange->request_capacity, i + 1, sizeof(sk_handle));
    exchange->parcels =
        sk_reserve(exchange->parcels, &exchange->parcel_capacity, i + 1, sizeof(char *));
    exchange->parcels[i] = mail->data;
    exchange->requests[i] = sk_transport_send(exchange->share->team, target->rank, SK_TAG_MIGRANTS,
                                              mail->data, mail->size);
    *mail = (sk_buffer){0};
}

void sk_exchange_send(sk_exchange *exchange, int64_t tick)
{
    exchange->sent = tick;
    for (size_t i = 0; i < exchange->target_count; i++) {
        post(exchange, &exchange->targets[i]);
    }
}

/* Messages between two ranks keep their order, so this one is from the next departure. */
static void open_message(sk_exchange *exchange, sk_peer *source, size_t size)
{
    exchange->inbox.size = 0;
    char *data = sk_buffer_extend(&exchange->inbox, size);
    sk_transport_done(
        sk_transport_receive(exchange->share->team, source->rank, SK_TAG_MIGRANTS, data, size),
        true);
    source->heard += exchange->share->sim.plan->migration.interval;
    uint64_t trailer[TRAILER_WORDS] = {0};
    if (size >= sizeof trailer) {
        memcpy(trailer, data + size - sizeof trailer, sizeof trailer);
    }
    if (trailer[VERSION] != SK_PACKED_VERSION || trailer[DEPARTURE] != (uint64_t)source->heard ||
        trailer[SIZE] > size - sizeof trailer || trailer[CHECKSUM] != sk_hash(data, size - 8, 0)) {
        sk_fatal("the migrants that rank %d sent at tick %lld were damaged on the way",
                 source->rank, (long long)source->heard);
    }
    sk_sim_deliver(&exchange->share->sim, data, trailer[SIZE], NULL);
}

void sk_exchange_receive(sk_exchange *exchange, int64_t tick)
{
    int64_t interval = exchange->share->sim.plan->migration.interval;
    for (size_t i = 0; i < exchange->source_count; i++) {
        sk_peer *source = &exchange->sources[i];
        size_t size = 0;
        while (source->heard < exchange->sent &&
               sk_transport_probe(exchange->share->team, source->rank, SK_TAG_MIGRANTS,
                                  source->heard + interval <= tick, &size)) {
            open_message(exchange, source, size);
        }
    }
    sk_exchange_nudge(exchange);
}

int64_t sk_exchange_next_landing(const sk_exchange *exchange)
{
    const sk_migration *migration = &exchange->share->sim.plan->migration;
    int64_t landing = INT64_MAX;
    for (size_t i = 0; i < exchange->source_count; i++) {
        landing = sk_min(landing,
                         exchange->sources[i].heard + migration->interval + migration->travel_time);
    }
    return landing;
}
