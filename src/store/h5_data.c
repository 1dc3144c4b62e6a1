/* The datasets and attributes of an open file. */
#include <string.h>

#include "store/h5.h"

static hid_t type_of(sk_number type)
{
    const hid_t types[] = {H5T_NATIVE_UINT8, H5T_NATIVE_INT8,   H5T_NATIVE_UINT16,
                           H5T_NATIVE_INT16, H5T_NATIVE_UINT32, H5T_NATIVE_INT32,
                           H5T_NATIVE_INT64, H5T_NATIVE_FLOAT,  H5T_NATIVE_DOUBLE};
    return types[type];
}

static hid_t space_of(sk_h5 *file, sk_box box)
{
    return sk_h5_check(
        file, box.rank ? H5Screate_simple(box.rank, box.count, NULL) : H5Screate(H5S_SCALAR),
        "lay out");
}

hid_t sk_h5_add(sk_h5 *file, const char *name, sk_number type, sk_box shape)
{
    hid_t space = space_of(file, shape);
    hid_t creation = sk_h5_check(file, H5Pcreate(H5P_DATASET_CREATE), "lay out");
    sk_h5_check(file, H5Pset_alloc_time(creation, H5D_ALLOC_TIME_EARLY), "lay out");
    sk_h5_check(file, H5Pset_fill_time(creation, H5D_FILL_TIME_NEVER), "lay out");
    sk_h5_check(file, H5Pset_obj_track_times(creation, false), "lay out");
    hid_t dataset =
        H5Dcreate2(file->id, name, type_of(type), space, H5P_DEFAULT, creation, H5P_DEFAULT);
    sk_h5_check(file, dataset, "write");
    H5Pclose(creation);
    H5Sclose(space);
    return dataset;
}

bool sk_h5_has_dataset(sk_h5 *file, const char *name)
{
    return !file->failed && sk_h5_check(file, H5Lexists(file->id, name, H5P_DEFAULT), "read") > 0;
}

bool sk_h5_has_attribute(sk_h5 *file, hid_t object, const char *name)
{
    return !file->failed && sk_h5_check(file, H5Aexists(object, name), "read") > 0;
}

hid_t sk_h5_dataset(sk_h5 *file, const char *name)
{
    return file->failed ? -1 : sk_h5_check(file, H5Dopen2(file->id, name, H5P_DEFAULT), "read");
}

/* No dataset can be larger than its file, which bounds what a bad shape can make us allocate. */
hid_t sk_h5_sized_dataset(sk_h5 *file, const char *name, sk_box *shape)
{
    hid_t dataset = sk_h5_dataset(file, name);
    hsize_t file_size = 0;
    *shape = sk_h5_shape(file, dataset);
    if (shape->rank < 1 || H5Fget_filesize(file->id, &file_size) < 0 ||
        shape->count[0] > file_size) {
        *shape = (sk_box){1, {0}};
    }
    return dataset;
}

void sk_h5_done(sk_h5 *file, hid_t dataset)
{
    if (dataset > 0) {
        sk_h5_check(file, H5Dclose(dataset), file->writes ? "write" : "read");
    }
}

sk_box sk_h5_shape(sk_h5 *file, hid_t dataset)
{
    sk_box shape = {0};
    hid_t space = file->failed ? -1 : sk_h5_check(file, H5Dget_space(dataset), "read");
    if (space >= 0) {
        if (H5Sget_simple_extent_ndims(space) <= SK_H5_MOST_DIMENSIONS) {
            shape.rank = H5Sget_simple_extent_dims(space, shape.count, NULL);
        }
        H5Sclose(space);
    }
    return shape;
}

/* Writes `from`, or else reads into `to`. */
static void transfer(sk_h5 *file, hid_t dataset, sk_number type, sk_box box, const void *from,
                     void *to)
{
    if (file->failed || sk_box_size(box) == 0) {
        return;
    }
    const char *action = from ? "write" : "read";
    hid_t memory = space_of(file, box);
    hid_t space = sk_h5_check(file, H5Dget_space(dataset), action);
    if (sk_h5_shape(file, dataset).rank != box.rank) {
        sk_h5_check(file, -1, action);
    } else if (box.rank > 0) {
        sk_h5_check(file,
                    H5Sselect_hyperslab(space, H5S_SELECT_SET, box.start, NULL, box.count, NULL),
                    action);
    }
    if (!file->failed) {
        sk_h5_check(file,
                    from ? H5Dwrite(dataset, type_of(type), memory, space, H5P_DEFAULT, from)
                         : H5Dread(dataset, type_of(type), memory, space, H5P_DEFAULT, to),
                    action);
    }
    H5Sclose(space);
    H5Sclose(memory);
}

void sk_h5_write(sk_h5 *file, hid_t dataset, sk_number type, sk_box box, const void *values)
{
    transfer(file, dataset, type, box, values, NULL);
}

void sk_h5_read(sk_h5 *file, hid_t dataset, sk_number type, sk_box box, void *values)
{
    transfer(file, dataset, type, box, NULL, values);
    if (file->failed) {
        memset(values, 0, sk_box_size(box) * H5Tget_size(type_of(type)));
    }
}

static void set_attribute(sk_h5 *file, hid_t object, const char *name, hid_t type, sk_box shape,
                          const void *values)
{
    hid_t space = space_of(file, shape);
    hid_t attribute =
        sk_h5_check(file, H5Acreate2(object, name, type, space, H5P_DEFAULT, H5P_DEFAULT), "write");
    sk_h5_check(file, H5Awrite(attribute, type, values), "write");
    sk_h5_check(file, H5Aclose(attribute), "write");
    H5Sclose(space);
}

void sk_h5_set_text(sk_h5 *file, hid_t object, const char *name, const char *text)
{
    hid_t type = sk_h5_check(file, H5Tcopy(H5T_C_S1), "write");
    sk_h5_check(file, H5Tset_size(type, *text ? strlen(text) : 1), "write");
    sk_h5_check(file, H5Tset_strpad(type, H5T_STR_NULLPAD), "write");
    sk_h5_check(file, H5Tset_cset(type, H5T_CSET_UTF8), "write");
    set_attribute(file, object, name, type, (sk_box){0}, text);
    H5Tclose(type);
}

void sk_h5_set_numbers(sk_h5 *file, hid_t object, const char *name, sk_number type, size_t count,
                       const void *values)
{
    set_attribute(file, object, name, type_of(type), (sk_box){1, {count}}, values);
}

void sk_h5_set_integer(sk_h5 *file, hid_t object, const char *name, int64_t value)
{
    set_attribute(file, object, name, H5T_NATIVE_INT64, (sk_box){0}, &value);
}

void sk_h5_set_attributes(sk_h5 *file, hid_t object, const cJSON *texts_and_integers)
{
    for (const cJSON *node = texts_and_integers->child; node; node = node->next) {
        if (cJSON_IsString(node)) {
            sk_h5_set_text(file, object, node->string, node->valuestring);
        } else {
            sk_h5_set_integer(file, object, node->string, (int64_t)node->valuedouble);
        }
    }
}

/* Opens an attribute that must hold one value; negative, with a fault, otherwise. */
static hid_t open_single(sk_h5 *file, hid_t object, const char *name)
{
    hid_t attribute =
        file->failed ? -1 : sk_h5_check(file, H5Aopen(object, name, H5P_DEFAULT), "read");
    if (attribute >= 0) {
        hid_t space = H5Aget_space(attribute);
        bool single = H5Sget_simple_extent_npoints(space) == 1;
        H5Sclose(space);
        if (!single) {
            H5Aclose(attribute);
            return sk_h5_check(file, -1, "read");
        }
    }
    return attribute;
}

int64_t sk_h5_get_integer(sk_h5 *file, hid_t object, const char *name)
{
    int64_t value = 0;
    hid_t attribute = open_single(file, object, name);
    if (attribute >= 0) {
        sk_h5_check(file, H5Aread(attribute, H5T_NATIVE_INT64, &value), "read");
        H5Aclose(attribute);
    }
    return value;
}

char *sk_h5_get_text(sk_h5 *file, hid_t object, const char *name)
{
    hid_t attribute = open_single(file, object, name);
    if (attribute < 0) {
        return sk_copy_text("");
    }
    hid_t type = H5Aget_type(attribute);
    char *text = sk_alloc(H5Tget_size(type) + 1, 1);
    bool fixed = H5Tget_class(type) == H5T_STRING && H5Tis_variable_str(type) == 0;
    sk_h5_check(file, fixed ? H5Aread(attribute, type, text) : -1, "read");
    H5Tclose(type);
    H5Aclose(attribute);
    return text;
}
