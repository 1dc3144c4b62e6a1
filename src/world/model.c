#include "world/model.h"

#include <stdlib.h>
#include <string.h>

#include "world/island.h"

static int by_name(const void *name, const void *habitat)
{
    return strcmp(name, ((const sk_habitat *)habitat)->name);
}

int32_t sk_find_habitat(const sk_model *model, const char *name)
{
    const sk_habitat *found =
        name ? bsearch(name, model->habitats, model->habitat_count, sizeof *found, by_name) : NULL;
    return found ? (int32_t)(found - model->habitats) : SK_NO_HABITAT;
}
