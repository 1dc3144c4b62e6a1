#include "run/resource_check.h"

#include <math.h>

#include "formats/text.h"
#include "run/machine.h"

/* What `ranks` of a team's ranks must hold, however well the islands are placed. */
static double share_of(sk_spread bytes, double islands, int runs, int ranks, const sk_team *team)
{
    double part = (double)runs * ranks / team->size;
    return fmax(bytes.largest, fmax(bytes.total * part, bytes.smallest * ceil(islands * part)));
}

static sk_status refuse_memory(double need, const char *what, sk_limit limit, sk_spread bytes,
                               int runs, sk_error *error)
{
    sk_error_set(error, SK_BAD_INPUT, "this needs at least %s of %s, but %s allows %s; ",
                 sk_text_of_bytes(need).text, what, limit.source,
                 sk_text_of_bytes(limit.bytes).text);
    if (bytes.largest + limit.used > limit.bytes) {
        sk_error_append(error,
                        "one island alone takes %s, so use smaller islands or fewer founders",
                        sk_text_of_bytes(bytes.largest).text);
    } else if (runs > 1) {
        sk_error_append(error, "%d tasks of %s would run at once, so use fewer ranks on a node",
                        runs, sk_text_of_bytes(bytes.total).text);
    } else {
        sk_error_append(error, "the islands take %s in all, so spread them further or use fewer",
                        sk_text_of_bytes(bytes.total).text);
    }
    return SK_BAD_INPUT;
}

sk_status sk_check_memory(const sk_footprint *footprint, int runs, const sk_team *team,
                          sk_error *error)
{
    sk_limit node = sk_limit_of_node("");
    sk_limit process = sk_limit_of_process();
    sk_team neighbours = sk_team_split(team, SK_SAME_NODE);
    int ranks = neighbours.size;
    SK_TEAM_REDUCE(&neighbours, &node.used, 1, SK_SUM);
    sk_team_free(&neighbours);
    double islands = footprint->island_count;
    double on_node = node.used + share_of(footprint->memory, islands, runs, ranks, team);
    double on_rank = process.used + share_of(footprint->address_space, islands, runs, 1, team);
    sk_status status = SK_OK;
    if (on_rank > process.bytes) {
        status = refuse_memory(on_rank, "address space for each rank", process,
                               footprint->address_space, 1, error);
    } else if (on_node > node.bytes) {
        status = refuse_memory(on_node, "memory on one node", node, footprint->memory, runs, error);
    }
    return sk_team_agree(team, status, error);
}

static void list_disk_needs(const sk_disk_need *need, sk_error *error)
{
    if (need->statistics > 0) {
        sk_error_append(error, "%s of statistics (see output.every, output.thin and output.omit), ",
                        sk_text_of_bytes(need->statistics).text);
    }
    if (need->snapshots > 0) {
        sk_error_append(error, "%s of snapshots, ", sk_text_of_bytes(need->snapshots).text);
    }
    sk_error_append(error, "%lld checkpoint%s of %s", (long long)need->checkpoints,
                    need->checkpoints == 1 ? "" : "s", sk_text_of_bytes(need->checkpoint).text);
}

sk_status sk_check_disk(const sk_disk_need *need, const char *folder, double freed, sk_error *error)
{
    double room = sk_disk_free(folder) + freed;
    double total = sk_disk_need_total(need);
    if (total > room) {
        sk_error_set(error, SK_BAD_INPUT, "this needs about %s of disk, but %s has room for %s: ",
                     sk_text_of_bytes(total).text, folder, sk_text_of_bytes(room).text);
        list_disk_needs(need, error);
        return SK_BAD_INPUT;
    }
    return SK_OK;
}
