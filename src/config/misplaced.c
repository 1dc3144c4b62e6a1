/* Telling where a key belongs, when it is spelt right but put in the wrong place. */
#include <string.h>

#include "config/reader.h"
#include "kinds/registry.h"

typedef struct {
    const char *key;
    sk_buffer places;
} search;

static void look_in(search *self, const sk_field *fields, const char *path)
{
    for (const sk_field *field = fields; field->name; field++) {
        sk_path here = sk_path_join(path, field->name);
        if (strcmp(field->name, self->key) == 0) {
            sk_buffer_print(&self->places, "%s%s", self->places.size > 0 ? " or " : "", here.text);
        }
        if (field->type == SK_GROUP) {
            look_in(self, field->fields, here.text);
        }
    }
}

void sk_suggest_place(const char *path, const char *key, sk_error *error)
{
    if (strncmp(path, "events", strlen("events")) == 0) {
        return; /* whoever writes an event does not mean a lasting setting */
    }
    const char *dot = strrchr(key, '.');
    search self = {dot ? dot + 1 : key};
    look_in(&self, sk_config_fields, "");
    look_in(&self, sk_species_fields, "species.NAME");
    look_in(&self, sk_group_fields, "species.NAME.founders");
    look_in(&self, sk_mainland_fields, "species.NAME.mainland");
    const sk_parts *kinds = &sk_registry_now()->of[SK_KINDS];
    for (size_t k = 0; k < kinds->count; k++) {
        look_in(&self, kinds->parts[k].fields, sk_path_join("species.NAME", kinds->names[k]).text);
    }
    if (self.places.size > 0) {
        sk_error_append(error, " (it may belong at %s)", self.places.data);
    }
    const char *last = strrchr(path, '.');
    if (last && strcmp(last, ".traits") == 0) {
        sk_error_append(error, " (a new trait goes under \"own_traits\")");
    }
    sk_buffer_free(&self.places);
}
