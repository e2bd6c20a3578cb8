// A canvas's images, and drawing them as sprites.
#include "app/canvas/canvas.h"

#include "core/base/text.h"
#include "core/os/files.h"

enum { MAX_IMAGE_FILE = 256 << 20 };

// Takes the picture and the path over, and frees them if it fails.
static kith_image keep(kith_canvas *canvas, kith_canvas_image image)
{
    image.changed_bottom = image.picture.height;
    if (KITH_PUSH(canvas->allocator, &canvas->images, image))
        return image.picture.pixels ? canvas->images.count - 1 : 0;
    kith_picture_free(canvas->allocator, &image.picture);
    kith_free(canvas->allocator, image.path);
    canvas->failed = true;
    return 0;
}

kith_image kith_canvas_add_image(kith_canvas *canvas, int width, int height)
{
    kith_canvas_image image = {0};
    if (!kith_picture_resize(canvas->allocator, &image.picture, width, height)) {
        canvas->failed = true;
        return 0;
    }
    memset(image.picture.pixels, 0, (size_t)width * height * sizeof(kith_rgba));
    return keep(canvas, image);
}

// So that smoothing does not mix in the colour of clear pixels.
static void premultiply(kith_picture *picture)
{
    for (int i = 0; i < picture->width * picture->height; i++) {
        kith_rgba straight = picture->pixels[i], alpha = straight & 0xff, color = 0;
        for (int j = 0; j < 3; j++)
            color = color << 8 | (kith_channel(straight, j) * alpha + 127) / 255;
        picture->pixels[i] = color << 8 | alpha;
    }
}

const char *kith_read_picture(const kith_allocator *allocator, const char *path,
                              kith_picture *picture, kith_report *reading)
{
    kith_buffer file = {.allocator = allocator};
    const char *problem = kith_read_file(path, MAX_IMAGE_FILE, NULL, &file, reading) == KITH_OK
                              ? kith_picture_decode(allocator, file.data, file.size, picture)
                              : kith_problem_text(&reading->last_error);
    kith_buffer_free(&file);
    return problem;
}

static void read_image(kith_canvas *canvas, kith_canvas_image *image)
{
    kith_picture picture = {0};
    kith_report reading = {0};
    image->stamp = kith_stamp_file(image->path);
    const char *problem = kith_read_picture(canvas->allocator, image->path, &picture, &reading);
    if (problem) {
        kith_warn(canvas->report, KITH_ERROR_IO, &(kith_origin){.file = image->path}, "%s; %s",
                  problem,
                  image->picture.pixels ? "keeping it as it was" : "drawing a chequer instead");
        return;
    }
    premultiply(&picture);
    kith_picture_free(canvas->allocator, &image->picture);
    image->picture = picture;
    image->resized = true;
}

void kith_reload_images(kith_canvas *canvas)
{
    for (int i = 0; i < canvas->images.count; i++) {
        kith_canvas_image *image = &canvas->images.items[i];
        if (image->path && !kith_same_stamp(image->stamp, kith_stamp_file(image->path)))
            read_image(canvas, image);
    }
}

kith_image kith_load_image(kith_canvas *canvas, const char *path, bool nearest)
{
    for (int i = 1; i < canvas->images.count; i++) {
        const kith_canvas_image *known = &canvas->images.items[i];
        if (known->path && known->nearest == nearest && kith_streq(known->path, path))
            return known->picture.pixels ? i : 0;
    }
    size_t size = strlen(path) + 1;
    kith_canvas_image image = {.path = kith_resize(canvas->allocator, NULL, size),
                               .nearest = nearest};
    if (!image.path) {
        canvas->failed = true;
        return 0;
    }
    memcpy(image.path, path, size);
    read_image(canvas, &image);
    return keep(canvas, image);
}

kith_image kith_make_image(kith_canvas *canvas, const kith_rgba *pixels, int width, int height,
                           bool nearest)
{
    if (width < 1 || height < 1 || width > KITH_MAX_PICTURE_SIDE ||
        height > KITH_MAX_PICTURE_SIDE) {
        kith_warn(canvas->report, KITH_ERROR_LIMIT, NULL,
                  "an image of %d by %d pixels: each side must be from 1 to %d", width, height,
                  KITH_MAX_PICTURE_SIDE);
        return 0;
    }
    kith_image number = kith_canvas_add_image(canvas, width, height);
    if (!number) return 0;
    kith_canvas_image *image = &canvas->images.items[number];
    memcpy(image->picture.pixels, pixels, (size_t)width * height * sizeof *pixels);
    premultiply(&image->picture);
    image->nearest = nearest;
    return number;
}

static kith_image or_chequer(const kith_canvas *canvas, kith_image image)
{
    bool known =
        image > 0 && image < canvas->images.count && canvas->images.items[image].picture.pixels;
    return known ? image : 0;
}

kith_vec2 kith_image_size(const kith_canvas *canvas, kith_image image)
{
    const kith_picture *picture = &canvas->images.items[or_chequer(canvas, image)].picture;
    return (kith_vec2){(float)picture->width, (float)picture->height};
}

void kith_draw_sprite(kith_canvas *canvas, kith_image image, const kith_rect *source,
                      kith_rect target, kith_rgba tint)
{
    image = or_chequer(canvas, image);
    kith_vec2 size = kith_image_size(canvas, image);
    kith_rect pixels = source && image ? *source : (kith_rect){0, 0, size.x, size.y};
    if (pixels.width < 0) pixels.x -= pixels.width;
    if (pixels.height < 0) pixels.y -= pixels.height;
    kith_canvas_add_quad(canvas, image, pixels, target, tint);
}
