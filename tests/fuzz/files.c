/* The linker sends the readers' calls of sk_file_read here, so that whatever name an input gives,
 * no real file is opened. */
#include <string.h>

#include "formats/file.h"
#include "fuzz.h"

__typeof__(sk_file_read) read_mounted __asm__("__wrap_sk_file_read");
__typeof__(sk_file_read) read_real __asm__("__real_sk_file_read");

static struct {
    const char *name;
    const void *data;
    size_t size;
} files[32];
static size_t file_count, kept_count;

void fuzz_mount(const char *name, const void *data, size_t size)
{
    if (file_count == SK_COUNT(files)) {
        fuzz_fail("too many files", name);
    }
    files[file_count].name = name;
    files[file_count].data = data;
    files[file_count++].size = size;
}

void fuzz_unmount(void)
{
    file_count = kept_count;
}

void fuzz_keep_mounted(const char *name, const void *data, size_t size)
{
    fuzz_mount(name, data, size);
    kept_count = file_count;
}

sk_status read_mounted(const char *path, sk_buffer *bytes, sk_error *error)
{
    for (size_t i = 0; i < file_count; i++) {
        if (strcmp(sk_file_name(path), files[i].name) == 0) {
            sk_buffer_add(bytes, files[i].data, files[i].size);
            bytes->capacity = bytes->size + 1; /* so that a sanitizer sees a read past the end */
            bytes->data = sk_resize(bytes->data, bytes->capacity, 1);
            return SK_OK;
        }
    }
    return sk_fail(error, SK_BAD_INPUT, "cannot read %s", path);
}

sk_buffer fuzz_read(const char *path)
{
    sk_buffer bytes = {0};
    sk_error error;
    if (read_real(path, &bytes, &error) != SK_OK) {
        sk_fatal("%s", error.message);
    }
    return bytes;
}
