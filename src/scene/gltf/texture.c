// Reads images and samplers, and joins them into textures. Images stay encoded.
#include "core/base/text.h"
#include "scene/gltf/reader.h"

#include <limits.h>
#include <stdio.h>

enum { NEAREST = 9728, LINEAR };
enum {
    NEAREST_MIPMAP_NEAREST = 9984,
    LINEAR_MIPMAP_NEAREST,
    NEAREST_MIPMAP_LINEAR,
    LINEAR_MIPMAP_LINEAR
};
enum { REPEAT = 10497, CLAMP_TO_EDGE = 33071, MIRRORED_REPEAT = 33648 };

static kith_status name_image(gltf_reader *reader, const gltf_object *image, const char **name)
{
    KITH_TRY(kith_gltf_keep_labels(reader, image, name, NULL));
    if (**name) return KITH_OK;
    const char *uri = "";
    KITH_TRY(kith_optional_str(&image->path, &image->map, "uri", &uri));
    char place[32];
    snprintf(place, sizeof place, "images[%d]", image->path.index);
    *name = kith_arena_string(reader->arena, *uri && !strchr(uri, ':') ? uri : place);
    return *name ? KITH_OK : KITH_OUT_OF_MEMORY(reader->report);
}

static kith_status read_image(gltf_reader *reader, int index, kith_texture *result)
{
    gltf_object image = kith_gltf_item(&reader->lists.images, index);
    gltf_bytes bytes;
    int view;
    KITH_TRY(name_image(reader, &image, &result->name));
    KITH_TRY(kith_gltf_reference(&image, "bufferView", &reader->lists.views, &view));
    if (view >= 0)
        bytes = reader->views[view].bytes;
    else
        KITH_TRY(kith_gltf_load_uri(reader, &image, false, &bytes));
    if (!bytes.data) return KITH_OK;

    void *copy;
    KITH_TRY(kith_gltf_allocate(reader, &image, bytes.size, &copy));
    kith_copy_bytes(copy, bytes.data, bytes.size);
    result->bytes = copy;
    result->size = bytes.size;
    return KITH_OK;
}

static kith_status read_wrap(const gltf_object *sampler, const char *key, kith_wrap *wrap)
{
    int code = REPEAT;
    KITH_TRY(kith_gltf_integer(sampler, key, 0, INT_MAX, &code));
    switch (code) {
    case REPEAT: *wrap = KITH_WRAP_REPEAT; return KITH_OK;
    case CLAMP_TO_EDGE: *wrap = KITH_WRAP_CLAMP; return KITH_OK;
    case MIRRORED_REPEAT: *wrap = KITH_WRAP_MIRROR; return KITH_OK;
    default: return GLTF_FAIL(sampler, key, KITH_ERROR_VALUE, "%d is not a wrapping mode", code);
    }
}

static void read_minification(const gltf_object *sampler, kith_texture *result)
{
    static const struct {
        int code;
        bool nearest;
        kith_mipmaps mipmaps;
    } filters[] = {
        {NEAREST, true, KITH_MIPMAPS_NONE},
        {LINEAR, false, KITH_MIPMAPS_NONE},
        {NEAREST_MIPMAP_NEAREST, true, KITH_MIPMAPS_NEAREST},
        {LINEAR_MIPMAP_NEAREST, false, KITH_MIPMAPS_NEAREST},
        {NEAREST_MIPMAP_LINEAR, true, KITH_MIPMAPS_LINEAR},
        {LINEAR_MIPMAP_LINEAR, false, KITH_MIPMAPS_LINEAR},
    };
    const kith_value *value = kith_optional(&sampler->map, "minFilter");
    if (!value) return;
    for (int i = 0; i < KITH_COUNT_OF(filters); i++) {
        if (filters[i].code != kith_value_number(value, 0)) continue;
        result->nearest_minified = filters[i].nearest;
        result->mipmaps = filters[i].mipmaps;
        return;
    }
    GLTF_WARN(sampler, "minFilter", KITH_ERROR_VALUE, "not a filter; the smoothest is used");
}

static kith_status read_sampler(gltf_reader *reader, int index, kith_texture *result)
{
    gltf_object sampler = kith_gltf_item(&reader->lists.samplers, index);
    int filter = LINEAR;
    KITH_TRY(kith_gltf_integer(&sampler, "magFilter", 0, INT_MAX, &filter));
    if (filter != NEAREST && filter != LINEAR)
        GLTF_WARN(&sampler, "magFilter", KITH_ERROR_VALUE, "not a filter; the smoothest is used");
    result->nearest = filter == NEAREST;
    read_minification(&sampler, result);
    KITH_TRY(read_wrap(&sampler, "wrapS", &result->wrap_u));
    return read_wrap(&sampler, "wrapT", &result->wrap_v);
}

// Each of `images` and `samplers` holds its own half of a texture. An image is loaded when it is
// first used, so that one which only an extension needs is not.
static kith_status read_texture(gltf_reader *reader, int index, kith_texture *images,
                                const kith_texture *samplers)
{
    gltf_object texture = kith_gltf_item(&reader->lists.textures, index);
    kith_texture *result = &reader->textures[index];
    int image, sampler;
    KITH_TRY(kith_gltf_reference(&texture, "source", &reader->lists.images, &image));
    KITH_TRY(kith_gltf_reference(&texture, "sampler", &reader->lists.samplers, &sampler));
    if (sampler >= 0) *result = samplers[sampler];
    if (image < 0) {
        GLTF_WARN(&texture, NULL, KITH_ERROR_MISSING, "it has no PNG or JPEG image");
        return kith_gltf_keep_labels(reader, &texture, &result->name, NULL);
    }
    if (!images[image].name) KITH_TRY(read_image(reader, image, &images[image]));
    result->name = images[image].name;
    result->bytes = images[image].bytes;
    result->size = images[image].size;
    return KITH_OK;
}

kith_status kith_gltf_read_textures(gltf_reader *reader)
{
    kith_texture *images = KITH_NEW(reader->scratch, kith_texture, reader->lists.images.count);
    kith_texture *samplers = KITH_NEW(reader->scratch, kith_texture, reader->lists.samplers.count);
    reader->textures = KITH_NEW(reader->arena, kith_texture, reader->lists.textures.count);
    if (!images || !samplers || !reader->textures) return KITH_OUT_OF_MEMORY(reader->report);
    for (int i = 0; i < reader->lists.samplers.count; i++)
        KITH_TRY(read_sampler(reader, i, &samplers[i]));
    for (int i = 0; i < reader->lists.textures.count; i++)
        KITH_TRY(read_texture(reader, i, images, samplers));
    return KITH_OK;
}
