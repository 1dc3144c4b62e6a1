/* A bare island on which a test places goblins, plants, and ogres that would eat goblins. */
#ifndef SK_TESTS_PLANNER_STAGE_H
#define SK_TESTS_PLANNER_STAGE_H

#include "fixture.h"
#include "kinds/planner/planner.h"

enum { GOBLIN, OGRE };
enum { BERRY, NIGHTSHADE };

/* Nothing grows or varies, goblins sense every tick, and ogres have no actions. The arguments are
 * further members of the goblins' `planner`, and of the species, each with a comma before it. */
fixture *stage_open(const char *planner, const char *species);

/* Adds a goblin that wants for nothing, and knows that berries are good. */
sk_planner_self stage_goblin(fixture *world, int32_t x, int32_t y);

/* A creature as it is now. Only `here` goes stale, while nobody dies. */
sk_planner_self stage_look(fixture *world, uint32_t species, uint32_t slot);

void stage_plant(fixture *world, int type, int32_t x, int32_t y);
void stage_trace(fixture *world, sk_stimulus what, uint32_t species, int32_t x, int32_t y);

/* The next tick's thought, without its acts. Returns the first goblin's plan, as "go_home confer".
 */
const char *stage_think(fixture *world);

/* What is left of a plan. The text lasts until the next call. */
const char *stage_plan(const sk_planner_mind *mind);

#define ASSERT_PLAN(text, expected) CU_ASSERT_STRING_EQUAL(text, expected)

#endif
