#include "config/inputs.h"

#include <stdlib.h>
#include <string.h>

#include "base/file.h"

static sk_input *add(sk_inputs *inputs)
{
    inputs->files = sk_reserve(inputs->files, &inputs->capacity, inputs->count + 1, sizeof(void *));
    return inputs->files[inputs->count++] = sk_alloc(1, sizeof(sk_input));
}

static bool name_is_taken(const sk_inputs *inputs, const char *name)
{
    for (size_t i = 0; i < inputs->count; i++) {
        if (strcmp(inputs->files[i]->name, name) == 0) {
            return true;
        }
    }
    return false;
}

static char *fresh_name(const sk_inputs *inputs, const char *path)
{
    char *name = sk_format(SK_INPUTS_FOLDER "/%s", sk_file_name(path));
    for (size_t n = inputs->count; name_is_taken(inputs, name); n++) {
        free(name);
        name = sk_format(SK_INPUTS_FOLDER "/%zu-%s", n, sk_file_name(path));
    }
    return name;
}

sk_status sk_inputs_open(sk_inputs *inputs, const char *path, sk_input **input, sk_error *error)
{
    for (size_t i = 0; i < inputs->count; i++) {
        *input = inputs->files[i];
        if (strcmp((*input)->path, path) == 0) {
            return SK_OK;
        }
    }
    if (inputs->sealed) {
        return sk_fail(error, SK_BAD_INPUT, "%s is not among the stored inputs", path);
    }
    sk_buffer bytes = {0};
    if (sk_file_read(path, &bytes, error) != SK_OK) {
        sk_buffer_free(&bytes);
        return error->status;
    }
    char *name = fresh_name(inputs, path);
    *input = add(inputs);
    **input = (sk_input){name, sk_copy_text(path), bytes};
    return SK_OK;
}

static void visit_buffer(sk_buffer *buffer, sk_codec *codec, double largest)
{
    uint32_t size = (uint32_t)buffer->size;
    SK_VISIT(codec, "size", &size, 0, largest);
    if (sk_codec_reads(codec)) {
        bool fits = size <= (size_t)(codec->end - codec->at);
        if (!fits) {
            sk_codec_fail(codec, "inputs", "the data ends early");
        }
        sk_buffer_extend(buffer, fits ? size : 0);
    }
    sk_visit_bytes(codec, "inputs", buffer->data, buffer->size);
}

/* A stored name is where the file will be written, so it must stay inside the inputs folder. */
static void read_input(sk_input *input, sk_codec *codec)
{
    sk_buffer name = {0};
    visit_buffer(&name, codec, 4096);
    name.data = name.data ? name.data : sk_copy_text("");
    input->name = name.data;
    input->path = sk_copy_text(name.data);
    if (sk_file_name(name.data) != name.data + strlen(SK_INPUTS_FOLDER "/") ||
        strncmp(name.data, SK_INPUTS_FOLDER "/", strlen(SK_INPUTS_FOLDER "/")) != 0) {
        sk_codec_fail(codec, "inputs", "\"%s\" is not the name of an input", name.data);
    }
    visit_buffer(&input->bytes, codec, SK_LARGEST_INPUT);
}

void sk_inputs_visit(sk_inputs *inputs, sk_codec *codec)
{
    uint32_t count = (uint32_t)inputs->count;
    SK_VISIT(codec, "inputs", &count, 0, UINT32_MAX);
    inputs->sealed |= sk_codec_reads(codec);
    for (uint32_t i = 0; i < count && !codec->failed; i++) {
        if (sk_codec_reads(codec)) {
            read_input(add(inputs), codec);
        } else {
            sk_input *input = inputs->files[i];
            visit_buffer(&(sk_buffer){input->name, strlen(input->name)}, codec, 4096);
            visit_buffer(&input->bytes, codec, SK_LARGEST_INPUT);
        }
    }
}

void sk_inputs_free(sk_inputs *inputs)
{
    for (size_t i = 0; i < inputs->count; i++) {
        free(inputs->files[i]->name);
        free(inputs->files[i]->path);
        sk_buffer_free(&inputs->files[i]->bytes);
        free(inputs->files[i]);
    }
    free(inputs->files);
    *inputs = (sk_inputs){0};
}
