/* A genome's parts, for knockouts: the weights of each need. */
#include <string.h>

#include "kinds/planner/planner.h"

/* The faintest weight stays at `info`, where it is content. Otherwise, with every need silenced,
 * its concerns would tie with being content, and win. */
void sk_planner_silence(const sk_species *species, void *mind, sk_part_choice *chosen,
                        void *context)
{
    (void)species;
    for (unsigned need = 0; need < SK_NEEDS_IN_USE; need++) {
        float *weights = ((sk_planner_mind *)mind)->innate + sk_need_bit(need, 0);
        if (chosen(context, need, "need", sk_need_fields[need].name)) {
            memset(weights, 0, SK_SEVERITIES * sizeof *weights);
            weights[SK_SEVERITY_INFO] = 1e-5F;
        }
    }
}
