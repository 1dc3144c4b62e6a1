/* Carrying migrants between ranks. At each departure every neighbouring rank gets exactly one
 * message, however empty, so a receiver knows when it has had them all. Nothing blocks until
 * someone is due to land. */
#ifndef SK_PARALLEL_EXCHANGE_H
#define SK_PARALLEL_EXCHANGE_H

#include "parallel/share.h"

typedef struct {
    int rank;
    sk_buffer mail; /* for a target: the message being filled */
    int64_t heard;  /* for a source: the latest departure that it has been heard from */
} sk_peer;

typedef struct {
    sk_share *share;
    sk_peer *targets, *sources; /* by rank */
    size_t target_count, source_count;
    int64_t sent; /* the latest departure */
    sk_handle *requests;
    char **parcels; /* what each request is sending */
    size_t request_count, request_capacity, parcel_capacity;
    sk_buffer inbox;
} sk_exchange;

/* `tick` is where the run stands: every departure up to it is in the harbours already. */
void sk_exchange_init(sk_exchange *exchange, sk_share *share, int64_t tick);

/* Waits for its sends to finish. */
void sk_exchange_free(sk_exchange *exchange);

/* Takes a migrant to another rank's island, as sk_driver's `forward` gives it. */
void sk_exchange_load(sk_exchange *exchange, const sk_ticket *ticket, const char *parcel,
                      size_t size);

/* Sends all that was loaded for the departure at `tick`. */
void sk_exchange_send(sk_exchange *exchange, int64_t tick);

/* Moves its sends along, which a network may not do by itself, and frees those that are done. */
void sk_exchange_nudge(sk_exchange *exchange);

/* Hands over whatever has come, and waits for every departure up to `tick`. */
void sk_exchange_receive(sk_exchange *exchange, int64_t tick);

/* The first tick at which someone who has not yet been received may land; or INT64_MAX. */
int64_t sk_exchange_next_landing(const sk_exchange *exchange);

#endif
