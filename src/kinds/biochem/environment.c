/* Heat, light and crowding, as loci for emitters to read. */
#include "base/maths.h"
#include "kinds/biochem/biochem.h"
#include "world/coast.h"

enum { MOST_CROWDED = 250, LEAST_CROWDED = 50 };

void sk_bio_update_environment(const sk_bio_self *self)
{
    sk_bio_mind *mind = self->mind;
    const sk_weather *weather = &self->population->island->weather;
    double degrees = sk_temperature_at(self->population->island, self->body->cell) -
                     self->population->species->energy.preferred_temperature;
    int32_t heat = (int32_t)sk_clamp(degrees * self->settings->heat_scale, -255, 255);
    mind->loci[SK_BIO_AT_HOT] = sk_bio_byte(heat);
    mind->loci[SK_BIO_AT_COLD] = sk_bio_byte(-heat);
    mind->loci[SK_BIO_AT_LIGHT] = sk_bio_byte((int32_t)(255 * weather->light + 0.5));
    int32_t crowded = MOST_CROWDED - mind->crowd_distance * self->settings->distance_scale;
    mind->loci[SK_BIO_AT_CROWDED] =
        mind->crowd_distance == SK_BIO_NONE ? 0 : (uint8_t)sk_max(crowded, LEAST_CROWDED);
}
