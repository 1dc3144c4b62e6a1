/* Telling where a key belongs, when it is spelt right but put in the wrong place. */
#include <stdlib.h>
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

void sk_suggest_place(sk_error *error)
{
    const char *end = strstr(error->message, ": unknown key");
    if (!end || strncmp(error->message, "events", strlen("events")) == 0) {
        return;
    }
    char *path = sk_format("%.*s", (int)(end - error->message), error->message);
    const char *dot = strrchr(path, '.');
    search self = {dot ? dot + 1 : path};
    look_in(&self, sk_config_fields, "");
    look_in(&self, sk_species_fields, "species.NAME");
    look_in(&self, sk_group_fields, "species.NAME.founders");
    for (size_t k = 0; k < sk_kind_count; k++) {
        look_in(&self, sk_kinds[k]->fields, sk_path_join("species.NAME", sk_kind_names[k]).text);
    }
    if (self.places.size > 0) {
        sk_error_append(error, " (it may belong at %s)", self.places.data);
    }
    sk_buffer_free(&self.places);
    free(path);
}
