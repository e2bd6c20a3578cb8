#include "app/canvas/picture.h"

#include "core/os/atomic_file.h"

#include <limits.h>
#include <stb_image.h>
#include <stb_image_write.h>
#include <string.h>

bool kith_picture_resize(const kith_allocator *allocator, kith_picture *picture, int width,
                         int height)
{
    if (picture->width == width && picture->height == height) return true;
    kith_rgba *pixels =
        kith_resize(allocator, picture->pixels, (size_t)width * height * sizeof *pixels);
    if (pixels) *picture = (kith_picture){pixels, width, height};
    return pixels != NULL;
}

void kith_picture_free(const kith_allocator *allocator, kith_picture *picture)
{
    kith_free(allocator, picture->pixels);
    *picture = (kith_picture){0};
}

// stb reads several more formats, with less care.
static bool is_png_or_jpeg(const void *bytes, size_t size)
{
    return size > 8 && size < INT_MAX &&
           (memcmp(bytes, "\x89PNG", 4) == 0 || memcmp(bytes, "\xff\xd8\xff", 3) == 0);
}

const char *kith_picture_decode(const kith_allocator *allocator, const void *bytes, size_t size,
                                kith_picture *picture)
{
    int width, height, channels;
    if (!is_png_or_jpeg(bytes, size)) return "it is not a PNG or JPEG image";
    if (!stbi_info_from_memory(bytes, (int)size, &width, &height, &channels))
        return "the image is damaged";
    if (width > KITH_MAX_PICTURE_SIDE || height > KITH_MAX_PICTURE_SIDE)
        return "an image may be at most 8192 pixels on a side";
    stbi_uc *decoded = stbi_load_from_memory(bytes, (int)size, &width, &height, &channels, 4);
    if (!decoded) return "the image is damaged";

    bool has_room = kith_picture_resize(allocator, picture, width, height);
    for (int i = 0; has_room && i < width * height; i++) {
        const stbi_uc *pixel = decoded + 4 * (size_t)i;
        picture->pixels[i] = (uint32_t)pixel[0] << 24 | pixel[1] << 16 | pixel[2] << 8 | pixel[3];
    }
    stbi_image_free(decoded);
    return has_room ? NULL : "out of memory";
}

static void append(void *buffer, void *bytes, int size)
{
    kith_buffer_append(buffer, bytes, (size_t)size);
}

kith_status kith_picture_write(const kith_allocator *allocator, const kith_picture *picture,
                               const char *path, kith_report *report)
{
    size_t count = (size_t)picture->width * picture->height;
    uint8_t *rgb = kith_resize(allocator, NULL, 3 * count);
    if (!rgb) return KITH_OUT_OF_MEMORY(report);
    for (size_t i = 0; i < count; i++)
        for (int j = 0; j < 3; j++) rgb[3 * i + j] = (uint8_t)kith_channel(picture->pixels[i], j);

    kith_buffer file = {.allocator = allocator};
    bool encoded = stbi_write_png_to_func(append, &file, picture->width, picture->height, 3, rgb,
                                          3 * picture->width);
    kith_status status = encoded && !file.failed
                             ? kith_write_file(path, file.data, file.size, report)
                             : KITH_OUT_OF_MEMORY(report);
    kith_buffer_free(&file);
    kith_free(allocator, rgb);
    return status;
}
