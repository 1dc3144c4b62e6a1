#include "run/live_call.h"

#include "run/live_files.h"

sk_status sk_live_try(const sk_simulation *live, sk_work *work, void *context, sk_error *error)
{
    return sk_live_check_sound(live, error) == SK_OK ? sk_try(work, context, error) : error->status;
}

sk_status sk_live_require_records(const sk_simulation *live, sk_error *error)
{
    return live->is_replay ? sk_fail(error, SK_BAD_INPUT,
                                     "%s keeps no statistics or other records, and cannot be saved",
                                     sk_live_extent(live).island ? "an island alone" : "a replay")
                           : SK_OK;
}

sk_status sk_live_with_rows_reopened(sk_simulation *live, sk_status status)
{
    if (live && !live->broken && !live->is_replay) {
        sk_live_reopen_rows(live);
    }
    return status;
}

sk_status sk_give_table(sk_status status, sk_table *const *made, sk_table **table)
{
    if (status != SK_OK) {
        sk_table_free(*made);
    }
    *table = status == SK_OK ? *made : NULL;
    return status;
}

sk_status sk_give_text(sk_status status, sk_buffer *made, char **text)
{
    if (status != SK_OK) {
        sk_buffer_free(made);
    }
    *text = made->data;
    return status;
}
