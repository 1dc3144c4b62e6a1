#include "world/patch.h"

#include <stdlib.h>
#include <string.h>

#include "base/maths.h"
#include "world/birth.h"
#include "world/creature.h"
#include "world/cues_met.h"
#include "world/energy.h"
#include "world/genes_visit.h"
#include "world/visit.h"

const cJSON *sk_patch_section(const cJSON *fields, sk_section section)
{
    const cJSON *node = sk_json_get(fields, sk_section_names[section]);
    return cJSON_IsObject(node) && !node->child ? NULL : node;
}

/* An object whose one member is the section. */
static cJSON *print_section(const sk_species *species, void *mind, sk_section section)
{
    sk_buffer text = {0};
    sk_codec codec;
    sk_codec_to_json(&codec, &text);
    sk_mind_visit(species, mind, section, &codec);
    sk_visit_leave(&codec);
    cJSON *printed = NULL;
    sk_error error;
    if (sk_json_parse(text.data, &printed, &error) != SK_OK) {
        sk_fatal("the mind of a %s does not print as JSON: %s", species->name, error.message);
    }
    sk_buffer_free(&text);
    return printed;
}

static bool covers(const cJSON *given, const cJSON *whole)
{
    bool all = given != NULL;
    for (const cJSON *part = cJSON_IsObject(whole) ? whole->child : NULL; part; part = part->next) {
        all = all && covers(sk_json_get(given, part->string), part);
    }
    return all;
}

bool sk_patch_covers_genome(const sk_species *species, void *mind, const cJSON *genes)
{
    cJSON *printed = print_section(species, mind, SK_GENOME);
    bool all = covers(genes, printed->child);
    cJSON_Delete(printed);
    return all;
}

/* Objects are merged key by key. Any other value is replaced. */
static void merge_member(cJSON *object, const cJSON *member)
{
    cJSON *old = sk_json_get(object, member->string);
    if (!cJSON_IsObject(old) || !cJSON_IsObject(member)) {
        sk_json_put(object, member->string, sk_json_copy(member));
        return;
    }
    for (const cJSON *part = member->child; part; part = part->next) {
        merge_member(old, part);
    }
}

/* Reads one section into `to`: that of `from`, with `changes` if there are any. */
static sk_status copy_section(const sk_species *species, void *from, void *to, sk_section section,
                              const cJSON *changes, sk_error *error)
{
    sk_codec codec;
    sk_buffer packed = {0};
    cJSON *printed = NULL;
    if (changes) {
        printed = print_section(species, from, section);
        sk_json_set_line(printed, sk_json_line(changes));
        merge_member(printed, changes);
        sk_codec_from_json(&codec, printed, error);
    } else {
        sk_codec_pack(&codec, &packed);
        sk_mind_visit(species, from, section, &codec);
        sk_codec_unpack(&codec, packed.data ? packed.data : "", packed.size, error);
    }
    sk_mind_visit(species, to, section, &codec);
    cJSON_Delete(printed);
    sk_buffer_free(&packed);
    return codec.failed ? error->status : SK_OK;
}

static void *blank_mind(const sk_species *species)
{
    return memset(sk_alloc_aligned(1, species->mind_size), 0, species->mind_size);
}

/* `creature` has a blank mind, and had `old`. */
static sk_status regrow(const sk_patch *patch, const sk_species *species, sk_creature creature,
                        void *old, sk_random *random, sk_error *error)
{
    if (patch->genome) {
        memcpy(creature.mind, patch->genome, species->mind_size);
    } else if (copy_section(species, old, creature.mind, SK_GENOME, patch->genes, error) != SK_OK) {
        return error->status;
    }
    if (species->kind->develop) {
        species->kind->develop(species, creature, random);
    }
    return SK_OK;
}

/* A mind can only be read whole and in order, so the sections that stay are read again too. */
static sk_status reteach(const sk_patch *patch, const sk_species *species, void *mind,
                         sk_error *error)
{
    void *taught = blank_mind(species);
    sk_status status = copy_section(species, mind, taught, SK_GENOME, NULL, error);
    for (sk_section section = SK_LEARNED; section < SK_SECTIONS && status == SK_OK; section++) {
        status = copy_section(species, mind, taught, section,
                              sk_patch_section(patch->fields, section), error);
    }
    memcpy(mind, taught, species->mind_size);
    free(taught);
    return status;
}

sk_status sk_patch_mind(const sk_patch *patch, const sk_species *species, sk_creature creature,
                        bool regrows, sk_random *random, sk_error *error)
{
    regrows = regrows || patch->genome || patch->genes;
    bool teaches =
        sk_patch_section(patch->fields, SK_LEARNED) || sk_patch_section(patch->fields, SK_STATE);
    if (!regrows && !teaches) {
        return SK_OK;
    }
    sk_creature draft = creature;
    draft.mind = blank_mind(species);
    sk_status status = SK_OK;
    if (regrows) {
        status = regrow(patch, species, draft, creature.mind, random, error);
    } else {
        memcpy(draft.mind, creature.mind, species->mind_size);
    }
    if (status == SK_OK && teaches) {
        status = reteach(patch, species, draft.mind, error);
    }
    if (status == SK_OK) {
        memcpy(creature.mind, draft.mind, species->mind_size);
    }
    free(draft.mind);
    return status;
}

uint32_t sk_patch_cell(const sk_patch *patch, const sk_grid *grid)
{
    bool inside = patch->has_place && patch->place.x < grid->width && patch->place.y < grid->height;
    return inside ? sk_cell_at(grid, patch->place.x, patch->place.y) : SK_NO_CELL;
}

/* A life that was drawn longer or shorter than its trait stays so, in proportion. */
static void patch_body(const sk_patch *patch, const sk_population *population, sk_creature creature)
{
    const sk_species *species = population->species;
    sk_body *body = creature.body;
    double span = creature.traits[SK_LIFESPAN];
    sk_codec codec;
    sk_error error;
    sk_codec_from_json(&codec, patch->fields, &error);
    sk_creature_visit_given(population->island->model, species, creature, &codec);
    sk_genes_reconcile(species, creature.genes, creature.traits, patch->fields);
    if (creature.traits[SK_LIFESPAN] != span &&
        !sk_json_get(sk_json_get(patch->fields, "body"), "lifespan")) {
        double scaled = body->lifespan * (creature.traits[SK_LIFESPAN] / span);
        body->lifespan = (uint32_t)sk_clamp(scaled + 0.5, 0, SK_NEVER);
    }
    if (sk_json_get(patch->fields, "energy")) {
        body->energy = (int32_t)sk_min(body->energy, sk_capacity(species, creature.traits));
    }
    if (!(body->flags & SK_PREGNANT)) {
        creature.life->due = SK_NEVER;
    }
}

static void move(sk_population *population, uint32_t slot, uint32_t cell)
{
    sk_grid *grid = &population->island->grid;
    if (cell != SK_NO_CELL && sk_cell_is_free(grid, cell)) {
        grid->content[sk_body_at(population, slot)->cell] &= (uint8_t)~SK_CREATURE;
        sk_population_place(population, slot, cell);
    }
}

void sk_patch_alter(const sk_patch *patch, sk_population *population, uint32_t slot,
                    sk_random *random)
{
    sk_creature creature = sk_creature_at(population, slot);
    bool rewrites = patch->genome || patch->genes;
    if (rewrites) {
        creature.body->meal = creature.body->wound = 0; /* or the new mind would learn from them */
    }
    patch_body(patch, population, creature);
    sk_error error;
    if (sk_patch_mind(patch, population->species, creature, false, random, &error) == SK_OK &&
        rewrites) {
        sk_log_rewrite(population, slot, patch->genome ? SK_NOBODY : creature.life->id);
    }
    sk_creature_settle(population->species, creature);
    move(population, slot, sk_patch_cell(patch, &population->island->grid));
}

/* A mind may develop by its sex, so it starts again if it was founded with the other. */
void sk_patch_newcomer(const sk_patch *patch, sk_population *population, uint32_t slot,
                       sk_random *random)
{
    const sk_species *species = population->species;
    sk_creature creature = sk_creature_at(population, slot);
    uint8_t drawn = creature.body->sex;
    sk_cues_guess(population, slot); /* it may be given an age, and then is never a newborn */
    patch_body(patch, population, creature);
    sk_error error;
    sk_patch_mind(patch, species, creature, creature.body->sex != drawn, random, &error);
    sk_creature_settle(species, creature);
    if (species->kind->arrive && sk_patch_section(patch->fields, SK_STATE)) {
        species->kind->arrive(population, slot);
    }
}
