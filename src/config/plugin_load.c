/* Adding plugins to the registry. Nothing else in Skerry runs code from a file. */
#include <dlfcn.h>
#include <link.h>
#include <stdlib.h>
#include <string.h>

#include "base/hash.h"
#include "config/plugin_check.h"
#include "formats/file.h"
#include "kinds/registry.h"

sk_status sk_plugin_register(const sk_plugin *plugin, sk_error *error)
{
    if (sk_plugin_check(plugin, error) != SK_OK ||
        sk_registry_add((sk_registered){plugin}, error) != SK_OK) {
        return sk_error_prefix(error, "the plugin \"%s\": ", plugin->name ? plugin->name : "");
    }
    return SK_OK;
}

static sk_status check_entry(const sk_plugin_entry *entry, sk_error *error)
{
    if (!entry) {
        return sk_fail(error, SK_BAD_INPUT, "it is a shared library, but it has no SK_PLUGIN");
    }
    if (entry->version != SK_KIND_VERSION) {
        return sk_fail(error, SK_BAD_INPUT,
                       "it was built for version %llu of skerry/kind.h, and this Skerry has "
                       "version %d; build it again against this one",
                       (unsigned long long)entry->version, SK_KIND_VERSION);
    }
    if (entry->layout != SK_KIND_LAYOUT) {
        return sk_fail(error, SK_BAD_INPUT,
                       "it was built against another release of Skerry; build it again against "
                       "this one");
    }
    return sk_plugin_check(&entry->plugin, error);
}

static sk_status open_library(sk_registered *added, sk_error *error)
{
    void *library = dlopen(added->file, RTLD_NOW | RTLD_LOCAL);
    if (!library) {
        const char *cause = dlerror();
        size_t length = strlen(added->file);
        cause += strncmp(cause, added->file, length) == 0 ? length + strlen(": ") : 0;
        return sk_fail(error, SK_BAD_INPUT,
                       "%s; it must be a shared library that was built against this Skerry", cause);
    }
    const sk_plugin_entry *entry = dlsym(library, "skerry_plugin");
    sk_status status = check_entry(entry, error);
    if (status == SK_OK) {
        added->plugin = &entry->plugin;
        status = sk_registry_add(*added, error);
    }
    if (status != SK_OK) {
        dlclose(library); /* so that a mended file of the same name is read afresh */
    }
    return status;
}

/* The system would hand back the code that it has, and say nothing of a file that was rebuilt. A
 * second copy of the same file is no clash. */
static bool settled(sk_registered wanted, sk_status *status, sk_error *error)
{
    const sk_registry *registry = sk_registry_now();
    for (size_t i = 0; i < registry->plugin_count; i++) {
        const sk_registered *known = &registry->plugins[i];
        if (known->file && known->checksum == wanted.checksum) {
            return true;
        }
        if (known->file && strcmp(known->file, wanted.file) == 0) {
            *status = sk_fail(error, SK_BAD_INPUT,
                              "it has changed since this process loaded it; only a new process, "
                              "such as a restarted notebook, can load it again");
            return true;
        }
    }
    return false;
}

/* The system's loader crashes on a library that was copied only in part. */
static bool is_cut_short(const sk_buffer *bytes)
{
    ElfW(Ehdr) header;
    if (bytes->size < sizeof header || memcmp(bytes->data, ELFMAG, SELFMAG) != 0) {
        return false;
    }
    memcpy(&header, bytes->data, sizeof header);
    return header.e_ehsize == sizeof header &&
           header.e_shoff + (size_t)header.e_shnum * header.e_shentsize > bytes->size;
}

sk_status sk_plugin_load(const char *file, sk_error *error)
{
    sk_buffer bytes = {0};
    sk_status status = sk_file_read(file, &bytes, error);
    if (status == SK_OK && is_cut_short(&bytes)) {
        status = sk_fail(error, SK_BAD_INPUT, "%s is cut short", file);
    }
    sk_registered added = {.checksum = sk_hash(bytes.data, bytes.size, 0)};
    sk_buffer_free(&bytes);
    char *path = status == SK_OK ? realpath(file, NULL) : NULL;
    if (!path) {
        return status == SK_OK ? sk_file_fail(error, SK_BAD_INPUT, "read", file)
                               : sk_error_prefix(error, "a plugin: ");
    }
    added.file = path;
    if (settled(added, &status, error) || (status = open_library(&added, error)) != SK_OK) {
        free(path);
    }
    return status == SK_OK ? SK_OK : sk_error_prefix(error, "the plugin %s: ", file);
}
