/* Sensory events: finding them in the world, filtering them, and turning them into beliefs. */
#include "kinds/planner/spots.h"
#include "world/cues.h"
#include "world/energy.h"
#include "world/senses.h"
#include "world/window.h"

/* How long a blow stays its concern, beyond the next look around. */
enum { PAIN_TIME = 3 };

typedef struct {
    sk_percept what;
    sk_spot where;
    uint8_t relays; /* how many have told it, if it is hearsay */
} sensation;

static void count_reads(const sk_planner_self *self, int32_t count)
{
    self->population->counters[SK_PLANNER_SENSOR_READS] += count;
}

static bool is_blocked(const sk_planner_self *self, sk_percept what)
{
    return self->planner->percepts[what] == SK_FILTER_BLOCK;
}

/* Only the first sign of a danger is news, so that an alarm cannot feed on itself. */
static void frighten(const sk_planner_self *self, sensation event)
{
    sk_planner_mind *mind = self->mind;
    if (mind->fright == 0 && event.relays <= self->planner->alarm_relays) {
        sk_planner_believe(mind, SK_PLACE_TRACE, event.where);
        mind->relays = event.relays;
    }
    mind->fright = (uint16_t)self->planner->fright_time;
    mind->unchecked = 0;
}

static bool receive_danger(const sk_planner_self *self, sensation event)
{
    if (event.what == SK_PERCEPT_PAIN) {
        self->mind->pain =
            (uint16_t)sk_min(self->planner->sensing_interval + PAIN_TIME, SK_PLANNER_LONGEST);
        sk_planner_learn_from_pain(self);
    }
    if (event.what == SK_PERCEPT_PAIN || event.what == SK_PERCEPT_PREDATOR) {
        sk_planner_believe(self->mind, SK_PLACE_THREAT, event.where);
    }
    frighten(self, event);
    return true;
}

/* The one way into a mind. Returns whether the event frightened it. */
static inline bool receive(const sk_planner_self *self, sensation event)
{
    static const uint8_t places[SK_PERCEPTS] = {
        [SK_PERCEPT_FOOD] = SK_PLACE_FOOD,   [SK_PERCEPT_NOVELTY] = SK_PLACE_NOVELTY,
        [SK_PERCEPT_PREY] = SK_PLACE_PREY,   [SK_PERCEPT_KIN] = SK_PLACE_FRIEND,
        [SK_PERCEPT_CRUMBS] = SK_PLACE_FOOD, [SK_PERCEPT_ORDER] = SK_PLACE_ORDER};
    if (is_blocked(self, event.what)) {
        return false;
    }
    event.what = self->planner->percepts[event.what];
    if (event.what == SK_PERCEPT_RIVAL) {
        sk_planner_raise(&self->mind->envy, self->planner->sensing_interval);
    } else if (event.what <= SK_PERCEPT_KIN || event.what == SK_PERCEPT_CRUMBS ||
               event.what == SK_PERCEPT_ORDER) {
        sk_planner_believe(self->mind, places[event.what], event.where);
    } else {
        return receive_danger(self, event);
    }
    return false;
}

static inline bool receive_at(const sk_planner_self *self, sk_percept what, uint32_t cell)
{
    return cell != SK_NO_CELL &&
           receive(self, (sensation){what, sk_spot_of(sk_cell_point(self->grid, cell))});
}

/* One look around. Its window is not open if it sees too far, or the island is too small. */
typedef struct {
    uint32_t spin;
    bool open;
    sk_window window;
} glance;

static sk_point point_or_none(const sk_planner_self *self, uint32_t cell)
{
    return cell == SK_NO_CELL ? (sk_point){-1, -1} : sk_cell_point(self->grid, cell);
}

typedef struct {
    const sk_planner_self *self;
    uint32_t types; /* a bit for each */
} craving;

static bool is_craved(const void *context, uint32_t cell)
{
    const craving *sought = context;
    const sk_planner_self *self = sought->self;
    return (sought->types >> sk_cell_plant(self->grid, cell) & 1) &&
           sk_feeding_suits(self->population, self->slot, cell);
}

static void look_for_suitable(const sk_planner_self *self, uint32_t spin, sk_percept what,
                              uint32_t types)
{
    craving sought = {self, types};
    sk_search search = {self->body->cell, self->sight, SK_PLANT, spin, is_craved, &sought};
    receive_at(self, what, sk_nearest(self->grid, &search));
}

SK_ALWAYS_INLINE void look_for_plants(const sk_planner_self *self, const glance *look,
                                      sk_percept what, uint32_t types)
{
    if (!types) {
        return;
    }
    count_reads(self, 1);
    if (sk_feeding_matters(&self->population->species->feeding)) {
        look_for_suitable(self, look->spin, what, types);
        return;
    }
    sk_point found = look->open
                         ? sk_window_nearest_plant(&look->window, self->sight, types, look->spin)
                         : point_or_none(self, sk_nearest_plant(self->grid, self->body->cell,
                                                                self->sight, types, look->spin));
    if (found.x >= 0) {
        receive(self, (sensation){what, sk_spot_of(found)});
    }
}

static sk_point nearest_kin(const sk_planner_self *self, const glance *look)
{
    uint32_t own = 1U << self->population->species->index;
    count_reads(self, 1);
    return look->open ? sk_window_nearest_creature(&look->window, self->sight, own, look->spin)
                      : point_or_none(self, sk_nearest_creature(self->grid, self->body->cell,
                                                                self->sight, own, look->spin));
}

/* Of four places, a bit for each that is in sight. */
SK_ALWAYS_INLINE sk_quad_bits in_sight(const sk_planner_self *self, sk_spots gaps)
{
    gaps = sk_spots_least(gaps, sk_spots_all(SK_FARTHEST_SIGHT + 1, SK_FARTHEST_SIGHT + 1));
    sk_quad_bits squares = (sk_quad_bits)(gaps * gaps);
    return ((squares & 0xffff) + (squares >> 16) <= self->sight * self->sight + self->sight) &
           (sk_quad_bits){1, 2, 4, 8};
}

/* What it could see from here it forgets, and sees afresh if it is still there. Places that it does
 * not know age too, which does no harm and spares a branch. */
static void age_beliefs(const sk_planner_self *self)
{
    sk_planner_mind *mind = self->mind;
    int32_t elapsed = self->planner->sensing_interval, memory = self->planner->place_memory;
    sk_spots ages = *(sk_spots *)mind->place_ages;
    ages += sk_spots_least(sk_spots_all(elapsed, elapsed), SK_PLANNER_LONGEST - ages);
    *(sk_spots *)mind->place_ages = ages;
    sk_spots far = sk_spots_gaps(self, 4);
    sk_quad_bits lost =
        in_sight(self, sk_spots_gaps(self, 0)) | in_sight(self, far) << 4 |
        (sk_quad_bits)((ages > sk_spots_all(memory, memory)) & (sk_spots){1, 2, 4, 8, 16, 32});
    uint32_t places = (uint32_t)sk_quad_any_bits(lost);
    mind->known &= (uint16_t) ~((places | places >> 16) & (SK_KNOWS(TRACE) - 1));
    _Static_assert(SK_PLACE_HOME == 7, "home is the last of those four");
    if (!sk_planner_knows(mind, SK_PLACE_HOME) ||
        sk_max(far[6], far[7]) > self->planner->home_range) {
        sk_planner_believe(mind, SK_PLACE_HOME, sk_spot_of(self->here));
    }
    sk_planner_disbelieve(mind, SK_PLACE_ORDER);
}

typedef struct {
    const sk_planner_self *self;
    const sk_planner_menu *menu;
} choosiness;

static bool is_on_menu(const void *context, uint32_t cell)
{
    const choosiness *sought = context;
    const sk_planner_self *self = sought->self;
    unsigned cues = sk_plant_cues(self->population->island, cell);
    return (sought->menu->looks[sk_cell_plant(self->grid, cell)] >> cues & 1) &&
           sk_plant_suits(self->population, self->slot, cell);
}

static void look_for_menu(const sk_planner_self *self, const glance *look, sk_percept what,
                          const sk_planner_menu *menu)
{
    if (!(menu->types & menu->mixed)) {
        look_for_plants(self, look, what, menu->types);
        return;
    }
    choosiness sought = {self, menu};
    sk_search search = {self->body->cell, self->sight, SK_PLANT, look->spin, is_on_menu, &sought};
    count_reads(self, 1);
    receive_at(self, what, sk_nearest(self->grid, &search));
}

static void sense_cued_plants(const sk_planner_self *self, const glance *look)
{
    sk_planner_menu good, unknown;
    sk_planner_sort_looks(self, &good, &unknown);
    look_for_menu(self, look, SK_PERCEPT_FOOD, &good);
    look_for_menu(self, look, SK_PERCEPT_NOVELTY, &unknown);
}

static void sense_plants(const sk_planner_self *self, const glance *look)
{
    uint32_t good = 0, unknown = 0;
    int32_t elapsed = self->planner->sensing_interval;
    for (uint32_t type = 0; type < self->planner->plant_count; type++) {
        int32_t taste = self->mind->tastes[type] =
            sk_planner_aged(self->mind->tastes[type], elapsed);
        good |= (uint32_t)(taste > 0) << type;
        unknown |= (uint32_t)(taste == 0) << type;
    }
    uint32_t diet = self->population->species->plant_diet;
    look_for_plants(self, look, SK_PERCEPT_FOOD, good & diet);
    look_for_plants(self, look, SK_PERCEPT_NOVELTY, unknown & diet);
}

typedef struct {
    const sk_planner_self *self;
    uint32_t species; /* a bit for each */
} lookout;

static bool is_noticed(const void *context, uint32_t cell)
{
    const lookout *look = context;
    const sk_planner_self *self = look->self;
    sk_ref other = self->grid->occupant[cell];
    if (!(look->species >> sk_ref_species(other) & 1) || cell == self->body->cell) {
        return false;
    }
    return sk_ref_body(self->population->island, other)->activity != SK_SNEAKING ||
           sk_cell_distance(self->grid, self->body->cell, cell) <= self->planner->stealth_radius;
}

static bool is_straggler(const void *context, uint32_t cell)
{
    const lookout *look = context;
    const sk_planner_self *self = look->self;
    return is_noticed(context, cell) &&
           !sk_is_too_large(self->population, self->slot, self->grid->occupant[cell]) &&
           sk_planner_survey_kin(self->grid, cell, 1).count < self->planner->daunting_group;
}

static void sense_strangers(const sk_planner_self *self, sk_percept what, uint32_t species,
                            uint32_t spin)
{
    lookout look = {self, species};
    sk_search search = {self->body->cell,
                        self->sight,
                        SK_CREATURE,
                        spin,
                        what == SK_PERCEPT_PREY ? is_straggler : is_noticed,
                        &look};
    count_reads(self, 1);
    receive_at(self, what, sk_nearest(self->grid, &search));
}

static bool is_attacking(const void *context, uint32_t cell)
{
    const sk_planner_self *self = context;
    return cell != self->body->cell &&
           sk_ref_body(self->population->island, self->grid->occupant[cell])->activity ==
               SK_ATTACKING;
}

/* The injury is the body's, so no filter spares it that. */
static void sense_blows(const sk_planner_self *self, uint32_t spin)
{
    sk_body *body = self->body;
    if (body->wound > 0) {
        sk_planner_raise(&self->mind->injury, body->wound);
        body->wound = 0;
        sk_search search = {body->cell, SK_PLANNER_NEARBY, SK_CREATURE, spin, is_attacking, self};
        count_reads(self, 1);
        uint32_t attacker = sk_nearest(self->grid, &search);
        receive_at(self, SK_PERCEPT_PAIN, attacker == SK_NO_CELL ? body->cell : attacker);
    }
}

static bool sense_trace(const sk_planner_self *self, uint32_t cell)
{
    static const sk_percept percepts[SK_STIMULUS_COUNT] = {[SK_STIMULUS_SPOOR] = SK_PERCEPT_SPOOR,
                                                           [SK_STIMULUS_MEAL] = SK_PERCEPT_CRUMBS,
                                                           [SK_STIMULUS_WOUND] = SK_PERCEPT_BLOOD,
                                                           [SK_STIMULUS_DEATH] = SK_PERCEPT_CORPSE,
                                                           [SK_STIMULUS_ALARM] = SK_PERCEPT_ALARM};
    const sk_grid *grid = self->grid;
    count_reads(self, 1);
    unsigned stimulus = grid->stimulus[cell];
    if ((stimulus == SK_STIMULUS_NONE) | is_blocked(self, percepts[stimulus])) {
        return false;
    }
    bool hostile = stimulus == SK_STIMULUS_SPOOR || stimulus == SK_STIMULUS_WOUND;
    uint32_t makers = hostile ? self->planner->predators : 1U << self->population->species->index;
    if (!(makers >> grid->stimulus_species[cell] & 1) ||
        self->population->island->tick - grid->stimulus_tick[cell] > self->planner->trace_time) {
        return false;
    }
    /* The signs of an old alarm frighten it, but are no news to pass on. */
    uint8_t relays = stimulus == SK_STIMULUS_ALARM ? UINT8_MAX : 0;
    return receive(self,
                   (sensation){percepts[stimulus], sk_spot_of(sk_cell_point(grid, cell)), relays});
}

bool sk_planner_sniff(const sk_planner_self *self)
{
    bool found = false;
    for (int32_t y = -self->sight; y <= self->sight; y++) {
        for (int32_t x = -self->sight; x <= self->sight; x++) {
            uint32_t cell = sk_planner_in_disc((sk_point){x, y}, self->sight)
                                ? sk_cell_at(self->grid, self->here.x + x, self->here.y + y)
                                : SK_NO_CELL;
            found |= cell != SK_NO_CELL && sense_trace(self, cell);
        }
    }
    return found;
}

static sk_planner_survey survey(const sk_planner_self *self)
{
    count_reads(self, 1);
    return sk_planner_survey_kin(self->grid, self->body->cell, self->sight);
}

static int32_t rounded_mean(int32_t sum, int32_t count)
{
    return (2 * sum + (sum < 0 ? -count : count)) / (2 * count);
}

/* Only the frightened take stock of all the kin in sight. */
static void sense_crowd(const sk_planner_self *self, sk_planner_survey crowd)
{
    self->mind->companions = (uint8_t)crowd.companions;
    if (crowd.count > 0) {
        uint32_t centre =
            sk_cell_at(self->grid, self->here.x + rounded_mean(crowd.sum.x, crowd.count),
                       self->here.y + rounded_mean(crowd.sum.y, crowd.count));
        sk_planner_believe(self->mind, SK_PLACE_CROWD,
                           sk_spot_of(sk_cell_point(self->grid, centre)));
    }
}

static void sense_kin(const sk_planner_self *self, const sk_planner_survey *around,
                      const glance *look)
{
    sk_planner_mind *mind = self->mind;
    sk_point found = nearest_kin(self, look);
    uint32_t cell = (uint32_t)(found.y * self->grid->stride + found.x);
    if (found.x >= 0) {
        receive(self, (sensation){SK_PERCEPT_KIN, sk_spot_of(found)});
    }
    mind->companions = 0;
    bool seen = found.x >= 0 && self->planner->percepts[SK_PERCEPT_KIN] == SK_PERCEPT_KIN;
    const sk_body *other =
        seen ? sk_ref_body(self->population->island, self->grid->occupant[cell]) : NULL;
    if (!other || sk_planner_distance(self, SK_PLACE_FRIEND) > 1) {
        sk_planner_raise(&mind->solitude, self->planner->sensing_interval);
    } else if (other->energy / 3 > self->body->energy / 2) {
        receive(self, (sensation){SK_PERCEPT_RIVAL, sk_spot_of(found)});
    }
    if (other && mind->fright > 0) {
        mind->lead = other->heading;
        sense_crowd(self, around->species ? *around : survey(self));
    }
}

static void sense_voices(const sk_planner_self *self)
{
    const sk_planner_order *order = &self->planner->order;
    sk_planner_mind *mind = self->mind;
    if (mind->heard) {
        receive(self, (sensation){SK_PERCEPT_ALARM, mind->rumour, mind->heard});
        mind->heard = 0;
    }
    if (order->x >= 0) {
        sk_spot place = {(int16_t)sk_min(order->x, self->grid->width - 1),
                         (int16_t)sk_min(order->y, self->grid->height - 1)};
        receive(self, (sensation){SK_PERCEPT_ORDER, place});
    }
}

void sk_planner_sense(const sk_planner_self *self)
{
    uint32_t spin = (uint32_t)sk_random_bits(sk_creature_stream(self->population));
    int32_t radius = (int32_t)sk_max(self->sight, SK_USUAL_WINDOW);
    glance look; /* too large to clear */
    look.spin = spin;
    look.open = sk_window_fits(self->grid, radius);
    if (look.open) {
        sk_window_open(&look.window, self->grid, self->here, radius);
    }
    /* One survey spares the hunted most of their searches. Others need it only when frightened. */
    sk_planner_survey around = {0};
    if (self->planner->predators) {
        around = survey(self);
    }
    age_beliefs(self);
    if (self->planner->predators & around.species) {
        sense_strangers(self, SK_PERCEPT_PREDATOR, self->planner->predators & around.species, spin);
    }
    sense_blows(self, spin);
    sense_trace(self, self->body->cell);
    sense_voices(self);
    if (self->planner->looks > 1) {
        sense_cued_plants(self, &look);
    } else {
        sense_plants(self, &look);
    }
    if (self->population->species->prey_diet) {
        sense_strangers(self, SK_PERCEPT_PREY, self->population->species->prey_diet, spin);
    }
    sense_kin(self, &around, &look);
    self->mind->shouted &= sk_planner_knows(self->mind, SK_PLACE_THREAT);
}
