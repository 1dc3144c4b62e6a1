/* A mind in words, for whoever reads `skerry creatures`. */
#include <stdio.h>

#include "formats/text.h"
#include "kinds/planner/planner.h"

enum { LONGEST_LINE = 128 };

static void describe_bit(const sk_planner_mind *mind, unsigned bit, sk_codec *codec)
{
    unsigned need = SK_NEEDS - 1 - bit / SK_SEVERITIES;
    unsigned severity = bit % SK_SEVERITIES;
    sk_buffer line = {0};
    sk_buffer_print(&line, "%s %s, weight %s", sk_need_fields[need].name,
                    sk_need_severity_names[severity], sk_text_of_float(mind->weights[bit]).text);
    const char *joint = ": ";
    for (unsigned concern = 0; concern < SK_CONCERNS; concern++) {
        if (sk_planner_concerns[concern].need == need && mind->severities[concern] == severity) {
            sk_buffer_print(&line, "%s%s", joint, sk_planner_concern_names[concern]);
            joint = " and ";
        }
    }
    sk_visit_note(codec, NULL, line.data);
    sk_buffer_free(&line);
}

/* Heaviest first. A need's background goes unsaid while something worse troubles it. */
static void describe_concerns(const sk_planner_mind *mind, sk_codec *codec)
{
    uint64_t field = mind->field;
    for (unsigned need = 0; need < SK_NEEDS; need++) {
        if ((uint8_t)(field >> sk_need_bit(need, 0)) >> SK_SEVERITY_NOTICE) {
            field &= ~(UINT64_C(1) << sk_need_bit(need, SK_SEVERITY_INFO));
        }
    }
    sk_visit_enter_list(codec, "concerns");
    while (field) {
        unsigned bit = sk_need_top(field, mind->weights);
        describe_bit(mind, bit, codec);
        field &= ~(UINT64_C(1) << bit);
    }
    sk_visit_leave(codec);
}

static void describe_beliefs(const sk_planner_mind *mind, sk_codec *codec)
{
    static const char *const phrases[SK_PLACES] = {
        "there is food",        "there is a strange plant", "there is prey",   "there is a friend",
        "its kin are gathered", "there is a threat",        "danger has been", "its home is",
        "it is ordered to be"};
    sk_visit_enter_list(codec, "beliefs");
    for (unsigned place = 0; place < SK_PLACES; place++) {
        if (sk_planner_knows(mind, place)) {
            char line[LONGEST_LINE];
            snprintf(line, sizeof line, "%s at (%d, %d)", phrases[place], mind->places[place].x,
                     mind->places[place].y);
            sk_visit_note(codec, NULL, line);
        }
    }
    if (mind->fright > 0) {
        sk_visit_note(codec, NULL, "there is danger about");
    }
    sk_visit_leave(codec);
}

static void describe_taste(const sk_planner *planner, const sk_planner_mind *mind, uint32_t type,
                           uint32_t cues, sk_codec *codec)
{
    int taste =
        cues ? mind->cued_tastes[sk_planner_cued_index(planner, type, cues)] : mind->tastes[type];
    if (taste == 0) {
        return;
    }
    sk_buffer line = {0};
    sk_buffer_print(&line, "%s", planner->plant_names[type]);
    for (uint32_t shown = planner->cues_of[type], left = shown; left; left &= left - 1) {
        int cue = __builtin_ctz(left);
        sk_buffer_print(&line, "%s%s%s%s", left == shown ? " (" : ", ",
                        cues >> cue & 1 ? "" : "not ", planner->cue_names[cue],
                        left & (left - 1) ? "" : ")");
    }
    sk_buffer_print(&line, " is %s to eat", taste > 0 ? "good" : "bad");
    sk_visit_note(codec, NULL, line.data);
    sk_buffer_free(&line);
}

static void describe_tastes(const sk_planner *planner, const sk_planner_mind *mind, sk_codec *codec)
{
    sk_visit_enter_list(codec, "plants");
    for (uint32_t type = 0; type < planner->plant_count; type++) {
        uint32_t cues = 0;
        do {
            describe_taste(planner, mind, type, cues, codec);
            cues = sk_planner_next_look(cues, planner->cues_of[type]);
        } while (cues);
    }
    sk_visit_leave(codec);
}

static void describe_plan(const sk_planner_plan *plan, sk_codec *codec)
{
    bool aimless = plan->concern == SK_CONCERN_NONE;
    sk_visit_note(codec, "goal", aimless ? NULL : sk_planner_concerns[plan->concern].goal_words);
    sk_visit_enter_list(codec, "plan");
    for (unsigned step = plan->step; step < plan->length; step++) {
        sk_visit_note(codec, NULL, sk_planner_action_names[plan->steps[step]]);
    }
    sk_visit_leave(codec);
}

void sk_planner_describe(const sk_planner *planner, const sk_planner_mind *mind, sk_codec *codec)
{
    static const char *const keys[] = {"concerns", "beliefs", "plants", "goal", "plan"};
    if (codec->mode == SK_TO_JSON) {
        describe_concerns(mind, codec);
        describe_beliefs(mind, codec);
        describe_tastes(planner, mind, codec);
        describe_plan(&mind->plan, codec);
        return;
    }
    for (size_t i = 0; i < SK_COUNT(keys); i++) {
        sk_visit_note(codec, keys[i], NULL); /* so that a reader passes over them */
    }
}
