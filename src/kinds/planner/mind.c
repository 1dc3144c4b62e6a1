/* A mind's stored form, and what of it survives a voyage. */
#include <string.h>

#include "kinds/planner/planner.h"

void sk_planner_arrive(sk_population *population, uint32_t slot)
{
    sk_planner_mind *mind = sk_mind_at(population, slot);
    mind->known = 0;
    mind->heard = 0;
    mind->companions = 0;
    sk_planner_drop_plan(mind);
}

/* A person may leave out a need, which then has the weights in `usual`. */
static void visit_weights(float *weights, const float *usual, sk_codec *codec)
{
    sk_visit_enter(codec, "weights");
    for (unsigned need = 0; need < SK_NEEDS; need++) {
        const char *name = sk_need_fields[need].name;
        float *row = weights + sk_need_bit(need, 0);
        if (sk_visit_has(codec, name)) {
            SK_VISIT_ARRAY(codec, name, row, SK_SEVERITIES, 0, SK_HEAVIEST_WEIGHT);
        } else {
            memcpy(row, usual + sk_need_bit(need, 0), SK_SEVERITIES * sizeof *row);
        }
    }
    sk_visit_leave(codec);
    for (unsigned bit = 0; sk_codec_reads(codec) && bit < SK_NEED_BITS; bit++) {
        weights[bit] = sk_need_weight(weights[bit]);
    }
}

static void visit_spot(sk_spot *spot, sk_codec *codec)
{
    SK_VISIT(codec, "x", &spot->x, 0, SK_LONGEST_SIDE - 1);
    SK_VISIT(codec, "y", &spot->y, 0, SK_LONGEST_SIDE - 1);
}

/* Only the places that it knows, since the rest mean nothing. */
static void visit_places(sk_planner_mind *mind, sk_codec *codec)
{
    if (!sk_codec_is_json(codec)) {
        SK_VISIT(codec, "known", &mind->known, 0, (1 << SK_PLACES) - 1);
    }
    sk_visit_enter(codec, "places");
    for (unsigned place = 0; place < SK_PLACES; place++) {
        if (codec->mode == SK_FROM_JSON && sk_visit_has(codec, sk_planner_place_names[place])) {
            mind->known |= (uint16_t)(1U << place);
        }
        if (sk_planner_knows(mind, place)) {
            sk_visit_enter(codec, sk_planner_place_names[place]);
            visit_spot(&mind->places[place], codec);
            if (place < SK_PLACE_TRACE) {
                SK_VISIT(codec, "age", &mind->place_ages[place], 0, SK_PLANNER_LONGEST);
            }
            sk_visit_leave(codec);
        }
    }
    sk_visit_leave(codec);
}

static void visit_plan(sk_planner_plan *plan, sk_codec *codec)
{
    sk_visit_enter(codec, "intention");
    uint32_t length = plan->length;
    sk_visit_length(codec, "steps", &length, 0, SK_PLANNER_LONGEST_PLAN);
    plan->length = (uint8_t)length;
    sk_visit_choices(codec, "steps", plan->steps, length, sk_planner_action_names,
                     SK_PLANNER_ACTIONS);
    SK_VISIT(codec, "step", &plan->step, 0, length > 0 ? length - 1 : 0);
    sk_visit_choice(codec, "concern", &plan->concern, sk_planner_concern_names, SK_CONCERNS + 1);
    sk_visit_choice(codec, "severity", &plan->severity, sk_need_severity_names, SK_SEVERITIES);
    SK_VISIT(codec, "cost", &plan->cost, 0, SK_PLANNER_LONGEST);
    SK_VISIT(codec, "spent", &plan->spent, 0, SK_PLANNER_LONGEST);
    SK_VISIT(codec, "spent_on_step", &plan->spent_on_step, 0, SK_PLANNER_LONGEST);
    if (length == 0 && plan->concern != SK_CONCERN_NONE) {
        sk_codec_fail(codec, "concern", "expected none, since there are no steps");
    }
    sk_visit_leave(codec);
}

static void visit_feelings(sk_planner_mind *mind, sk_codec *codec)
{
    sk_visit_enter(codec, "feelings");
    SK_VISIT(codec, "digesting", &mind->digesting, 0, SK_PLANNER_LONGEST);
    SK_VISIT(codec, "fright", &mind->fright, 0, SK_PLANNER_LONGEST);
    SK_VISIT(codec, "pain", &mind->pain, 0, SK_PLANNER_LONGEST);
    SK_VISIT(codec, "injury", &mind->injury, 0, SK_PLANNER_LONGEST);
    SK_VISIT(codec, "unchecked", &mind->unchecked, 0, SK_PLANNER_LONGEST);
    SK_VISIT(codec, "solitude", &mind->solitude, 0, SK_PLANNER_LONGEST);
    SK_VISIT(codec, "envy", &mind->envy, 0, SK_PLANNER_LONGEST);
    SK_VISIT(codec, "shelved", &mind->shelved, 0, (1 << SK_CONCERNS) - 1);
    SK_VISIT(codec, "shelved_for", &mind->shelved_for, 0, SK_PLANNER_LONGEST);
    sk_visit_choices(codec, "severities", mind->severities, SK_CONCERNS, sk_need_severity_names,
                     SK_SEVERITIES);
    sk_visit_leave(codec);
}

static void visit_alarm(sk_planner_mind *mind, sk_codec *codec)
{
    sk_visit_enter(codec, "alarm");
    sk_visit_flag(codec, "stealthy", &mind->stealthy);
    sk_visit_flag(codec, "shouted", &mind->shouted);
    SK_VISIT(codec, "companions", &mind->companions, 0, UINT8_MAX);
    SK_VISIT(codec, "lead", &mind->lead, 0, SK_DIRECTIONS - 1);
    SK_VISIT(codec, "relays", &mind->relays, 0, UINT8_MAX);
    SK_VISIT(codec, "heard", &mind->heard, 0, UINT8_MAX);
    if (mind->heard) {
        visit_spot(&mind->rumour, codec);
    }
    sk_visit_leave(codec);
}

/* As many as there are types of plant, which a file from another run need not match. */
static void visit_tastes(const sk_planner *planner, sk_planner_mind *mind, sk_codec *codec)
{
    uint32_t count = planner->plant_count;
    sk_visit_length(codec, "tastes", &count, 0, SK_MOST_PLANTS);
    SK_VISIT_ARRAY(codec, "tastes", mind->tastes, count, -SK_PLANNER_LONGEST, SK_PLANNER_LONGEST);
}

/* Only a world with cues has these. A creature from a world with other plants or cues starts
 * without. */
static void visit_cued_tastes(const sk_planner *planner, sk_planner_mind *mind, sk_codec *codec)
{
    int16_t tastes[((1 << SK_MOST_CUES) - 1) * SK_MOST_PLANTS];
    uint32_t own = sk_planner_cued_count(planner), count = own;
    if (codec->mode == SK_FROM_JSON ? !sk_visit_has(codec, "cued_tastes") : own == 0) {
        return;
    }
    memcpy(tastes, mind->cued_tastes, own * sizeof *tastes);
    sk_visit_length(codec, "cued_tastes", &count, 0, SK_COUNT(tastes));
    SK_VISIT_ARRAY(codec, "cued_tastes", tastes, count, -SK_PLANNER_LONGEST, SK_PLANNER_LONGEST);
    if (sk_codec_reads(codec) && count == own) {
        memcpy(mind->cued_tastes, tastes, own * sizeof *tastes);
    }
}

void sk_planner_visit(const sk_species *species, void *mind, sk_section section, sk_codec *codec)
{
    const sk_planner *planner = species->settings;
    sk_planner_mind *parts = mind;
    if (section == SK_GENOME) {
        visit_weights(parts->innate, planner->weights, codec);
    } else if (section == SK_LEARNED) {
        visit_weights(parts->weights, parts->innate, codec);
        visit_tastes(planner, parts, codec);
        visit_cued_tastes(planner, parts, codec);
    } else {
        sk_planner_describe(planner, parts, codec);
        sk_visit_bits(codec, "field", &parts->field, SK_NEED_BITS);
        visit_places(parts, codec);
        visit_plan(&parts->plan, codec);
        visit_feelings(parts, codec);
        visit_alarm(parts, codec);
    }
}
