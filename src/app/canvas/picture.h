// Pixels in memory, and the files that hold them.
#ifndef KITH_APP_CANVAS_PICTURE_H
#define KITH_APP_CANVAS_PICTURE_H

#include "core/base/report.h"

#include <kith/canvas.h>

enum { KITH_MAX_PICTURE_SIDE = 8192 };

typedef struct kith_picture {
    kith_rgba *pixels; // top row first
    int width, height;
} kith_picture;

// Gives it a new size, and pixels of no particular colour. A failure leaves it as it was.
bool kith_picture_resize(const kith_allocator *allocator, kith_picture *picture, int width,
                         int height);
void kith_picture_free(const kith_allocator *allocator, kith_picture *picture);

// Fills an empty picture from a PNG or JPEG. Returns null, or why it could not.
const char *kith_picture_decode(const kith_allocator *allocator, const void *bytes, size_t size,
                                kith_picture *picture);

kith_status kith_picture_write(const kith_allocator *allocator, const kith_picture *picture,
                               const char *path, kith_report *report);

// Channel 0 is red and 3 is alpha.
static inline uint32_t kith_channel(kith_rgba color, int channel)
{
    return color >> (24 - 8 * channel) & 0xff;
}

// From four channels of 0 to 255.
static inline kith_rgba kith_pack_rgba(const float channels[4])
{
    kith_rgba color = 0;
    for (int i = 0; i < 4; i++)
        color = color << 8 | (uint32_t)kith_clamp(channels[i] + 0.5F, 0, 255);
    return color;
}

#endif
