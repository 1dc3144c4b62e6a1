/* A genome's parts, for knockouts: the priority of each process, and each taste. */
#include "kinds/process/process.h"

void sk_process_silence(const sk_species *species, void *mind, sk_part_choice *chosen,
                        void *context)
{
    const sk_process_settings *settings = sk_settings_of(species);
    sk_process_mind *genome = mind;
    for (uint32_t process = 0; process < SK_PROCESSES; process++) {
        if (chosen(context, process, "priority", sk_process_names[process])) {
            genome->innate[process] = 0;
        }
    }
    for (uint32_t taste = 0; taste < settings->taste_count; taste++) {
        if (chosen(context, taste, "taste", settings->taste_names[taste])) {
            genome->tastes[taste].innate = 0;
        }
    }
}
