#include "world/cues.h"

#include "world/cues_met.h"
#include "world/terrain_relief.h"

uint8_t sk_cues_draw(const sk_island *island, uint32_t cell, int type)
{
    uint32_t luck =
        sk_relief_noise(island->plants.key + (uint32_t)island->plants.since[cell], ~cell);
    return (uint8_t)(luck >> 16 & island->model->cues_of[type]);
}

void sk_cues_lay_out(sk_island *island)
{
    const sk_grid *grid = &island->grid;
    if (island->model->cue_count == 0) {
        return;
    }
    island->plants.cues = sk_alloc(grid->cell_count, 1);
    for (uint32_t cell = 0; cell < grid->cell_count; cell++) {
        int type = sk_cell_plant(grid, cell);
        island->plants.cues[cell] = type < 0 ? 0 : sk_cues_draw(island, cell, type);
    }
}

void sk_cues_update_rules(sk_island *island)
{
    const sk_model *model = island->model;
    sk_plants *plants = &island->plants;
    for (uint32_t type = 0; type < model->plant_count; type++) {
        const char *text = island->world.plant_types[type].rule;
        sk_error error;
        if (!text) {
            plants->rules[type] = SK_ALWAYS;
        } else if (text != plants->rule_texts[type] &&
                   sk_rule_parse(text, sk_model_cues(model, type), &plants->rules[type], &error) !=
                       SK_OK) {
            sk_fatal("a rule that was checked: %s", error.message);
        }
        plants->rule_texts[type] = text;
    }
}

void sk_cues_meet(sk_population *population, uint32_t first, uint32_t end)
{
    const sk_island *island = population->island;
    const uint32_t types = island->model->plant_count;
    /* By a cell's plant bits, so that bare ground takes no branch. */
    struct {
        unsigned shown;
        sk_rule rule;
        uint32_t stood[2];
    } plants[SK_MOST_PLANTS + 1] = {{0}};
    for (uint32_t type = 0; type < types; type++) {
        plants[type + 1].shown = island->model->cues_of[type];
        plants[type + 1].rule = island->plants.rules[type];
    }
    const uint8_t *content = island->grid.content, *cues = island->plants.cues;
    sk_body *bodies = population->living.bodies;
    for (uint32_t slot = first; slot < end; slot++) {
        if (__builtin_expect(bodies[slot].age == 0, 0)) {
            sk_cues_guess(population, slot);
        }
        uint32_t cell = bodies[slot].cell, here = content[cell] & SK_PLANT;
        unsigned met = sk_cues_note(&bodies[slot], plants[here].shown, cues[cell]);
        plants[here].stood[sk_rule_holds(plants[here].rule, met)]++;
    }
    for (uint32_t type = 0; type < types; type++) {
        population->tallies.wrong_underfoot[type] += plants[type + 1].stood[false];
        population->tallies.right_underfoot[type] += plants[type + 1].stood[true];
    }
}

bool sk_cues_judge(sk_population *population, uint32_t slot, uint32_t cell)
{
    const sk_island *island = population->island;
    int type = sk_cell_plant(&island->grid, cell);
    unsigned met = sk_cues_note(sk_body_at(population, slot), island->model->cues_of[type],
                                island->plants.cues[cell]);
    return sk_rule_holds(island->plants.rules[type], met);
}
