/* Reading an event that does something of a plugin's. */
#ifndef SK_CONFIG_PLUGIN_EVENTS_H
#define SK_CONFIG_PLUGIN_EVENTS_H

#include "config/reader.h"

/* Reads any event's sk_event_fields into `given`. If a further key names a plugin's event, it sets
 * event->plugin. */
sk_status sk_read_event_keys(sk_reader *reader, cJSON *node, void *given, const char *path,
                             sk_event *event);

/* Once the event has its species: reads the parameters, and keeps only species that it is for. */
sk_status sk_read_plugin_event(sk_reader *reader, cJSON *node, const char *path, sk_event *event);

#endif
