#include "config/inputs.h"

#include <stdlib.h>
#include <string.h>

#include "formats/file.h"

/* Takes over what `file` points to. */
static sk_input *add(sk_inputs *inputs, sk_input file)
{
    inputs->files = sk_reserve(inputs->files, &inputs->capacity, inputs->count + 1, sizeof(void *));
    sk_input *input = inputs->files[inputs->count++] = sk_copy(&file, sizeof file);
    sk_text_index_add(&inputs->by_name, input->name, input);
    sk_text_index_add(&inputs->by_path, input->path, input);
    return input;
}

const sk_input *sk_inputs_find(const sk_inputs *inputs, const char *name)
{
    return sk_text_index_find(&inputs->by_name, name);
}

static char *fresh_name(const sk_inputs *inputs, const char *path)
{
    char *name = sk_format(SK_INPUTS_FOLDER "/%s", sk_file_name(path));
    for (size_t n = inputs->count; sk_inputs_find(inputs, name); n++) {
        free(name);
        name = sk_format(SK_INPUTS_FOLDER "/%zu-%s", n, sk_file_name(path));
    }
    return name;
}

sk_status sk_inputs_open(sk_inputs *inputs, const char *path, sk_input **input, sk_error *error)
{
    *input = sk_text_index_find(&inputs->by_path, path);
    if (*input) {
        return SK_OK;
    }
    if (inputs->sealed && !inputs->may_grow) {
        return sk_fail(error, SK_BAD_INPUT, "%s is not among the stored inputs", path);
    }
    sk_buffer bytes = {0};
    if (sk_file_read(path, &bytes, error) != SK_OK) {
        sk_buffer_free(&bytes);
        return error->status;
    }
    *input = add(inputs, (sk_input){fresh_name(inputs, path), sk_copy_text(path), bytes});
    return SK_OK;
}

bool sk_input_same_bytes(const sk_input *a, const sk_input *b)
{
    return a->bytes.size == b->bytes.size &&
           (a->bytes.size == 0 || memcmp(a->bytes.data, b->bytes.data, a->bytes.size) == 0);
}

/* A copy's path is the name that it had, by which it is known if it comes again. */
const sk_input *sk_inputs_adopt(sk_inputs *inputs, const sk_input *other)
{
    char *path = sk_copy_text(other->name);
    for (const sk_input *known; (known = sk_text_index_find(&inputs->by_path, path));) {
        if (sk_input_same_bytes(known, other)) {
            free(path);
            return known;
        }
        char *longer = sk_format("./%s", path);
        free(path);
        path = longer;
    }
    sk_buffer bytes = {0};
    sk_buffer_add(&bytes, other->bytes.data, other->bytes.size);
    return add(inputs, (sk_input){fresh_name(inputs, other->name), path, bytes});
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
            sk_input input = {0};
            read_input(&input, codec);
            add(inputs, input);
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
    sk_text_index_free(&inputs->by_name);
    sk_text_index_free(&inputs->by_path);
    *inputs = (sk_inputs){0};
}
