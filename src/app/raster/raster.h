// The raster render module, on OpenGL 3.3. Its context must be current in every call.
#ifndef KITH_APP_RASTER_RASTER_H
#define KITH_APP_RASTER_RASTER_H

#include "app/canvas/canvas.h"
#include "app/render/frame_view.h"

typedef struct kith_raster kith_raster;

// Null, with the reason in `why`, on failure. `samples` is zero to suit the machine.
kith_raster *kith_raster_create(const kith_allocator *allocator, int samples, bool interactive,
                                char why[KITH_MESSAGE_SIZE]);
void kith_raster_destroy(kith_raster *raster);

// Draws a frame into its own target. With no `view` it draws the canvas on black. False without
// memory.
bool kith_raster_draw(kith_raster *raster, kith_render_scene *render_scene, const kith_view3d *view,
                      kith_canvas *canvas, kith_draw_counters *counters);

// Copies the last frame to the window, and to a picture of its size.
void kith_raster_present(const kith_raster *raster);
void kith_raster_read(const kith_raster *raster, kith_picture *picture);

// These do nothing for what OpenGL was never given.
void kith_raster_forget_part(kith_drawn_part *part);
void kith_raster_forget_texture(uint32_t texture);

#endif
