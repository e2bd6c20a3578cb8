// The raster module's life, and its targets. Destroying the context frees what OpenGL holds.
#include "app/raster/gl.h"

#include <stdio.h>

static void make_shadow_map(kith_raster *raster)
{
    glGenTextures(1, &raster->shadow_map);
    glActiveTexture(GL_TEXTURE0 + KITH_UNIT_SHADOW);
    glBindTexture(GL_TEXTURE_2D, raster->shadow_map);
    glTexImage2D(GL_TEXTURE_2D, 0, GL_DEPTH_COMPONENT32F, raster->shadow_size, raster->shadow_size,
                 0, GL_DEPTH_COMPONENT, GL_FLOAT, NULL);
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MIN_FILTER, GL_LINEAR);
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MAG_FILTER, GL_LINEAR);
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_COMPARE_MODE, GL_COMPARE_REF_TO_TEXTURE);
    glGenFramebuffers(1, &raster->shadow_target);
    glBindFramebuffer(GL_FRAMEBUFFER, raster->shadow_target);
    glFramebufferTexture2D(GL_FRAMEBUFFER, GL_DEPTH_ATTACHMENT, GL_TEXTURE_2D, raster->shadow_map,
                           0);
    glDrawBuffer(GL_NONE);
    glReadBuffer(GL_NONE);
}

kith_raster *kith_raster_create(const kith_allocator *allocator, int samples, bool interactive,
                                char why[KITH_MESSAGE_SIZE])
{
    kith_raster *raster = kith_allocate_zeroed(allocator, sizeof *raster);
    snprintf(why, KITH_MESSAGE_SIZE, "out of memory");
    if (!raster || !kith_build_programs(raster, why)) {
        kith_free(allocator, raster);
        return NULL;
    }
    const char *name = (const char *)glGetString(GL_RENDERER);
    bool thrifty = interactive && name && strstr(name, "llvmpipe");
    GLint most;
    glGetIntegerv(GL_MAX_SAMPLES, &most);
    if (samples == 0) samples = thrifty ? 1 : 4;
    raster->allocator = allocator;
    raster->samples = samples <= 1 ? 0 : samples < most ? samples : most;
    raster->shadow_size = thrifty ? 1024 : 2048;
    make_shadow_map(raster);
    glGenFramebuffers(1, &raster->target);
    glGenFramebuffers(1, &raster->resolved);
    glGenRenderbuffers(2, raster->target_buffers);
    glGenRenderbuffers(1, &raster->resolved_color);
    glGenBuffers(1, &raster->instance_buffer);
    glGenBuffers(1, &raster->list_buffer);
    glGenBuffers(1, &raster->pose_buffer);
    glGenTextures(1, &raster->pose_texture);
    glGenBuffers(2, raster->canvas_buffers);
    glGenTextures(1, &raster->instance_texture);
    glGenVertexArrays(1, &raster->empty_array);
    glGenVertexArrays(1, &raster->canvas_array);
    return raster;
}

void kith_raster_destroy(kith_raster *raster)
{
    if (!raster) return;
    kith_free(raster->allocator, raster->solid.items);
    kith_free(raster->allocator, raster->blended.items);
    kith_free(raster->allocator, raster->poses.items);
    kith_free(raster->allocator, raster->list.items);
    kith_free(raster->allocator, raster->starts.items);
    kith_free(raster->allocator, raster->uploads.items);
    kith_free(raster->allocator, raster);
}

static void attach_buffer(const kith_raster *raster, GLuint buffer, GLenum place, int samples)
{
    glBindRenderbuffer(GL_RENDERBUFFER, buffer);
    glRenderbufferStorageMultisample(GL_RENDERBUFFER, samples,
                                     place == GL_DEPTH_ATTACHMENT ? GL_DEPTH_COMPONENT24
                                                                  : GL_SRGB8_ALPHA8,
                                     raster->width, raster->height);
    glFramebufferRenderbuffer(GL_FRAMEBUFFER, place, GL_RENDERBUFFER, buffer);
}

// Without multisampling the two targets share their colour, and nothing needs resolving.
static bool resize(kith_raster *raster, int width, int height)
{
    if (width == raster->width && height == raster->height) return true;
    raster->width = width;
    raster->height = height;
    glBindFramebuffer(GL_FRAMEBUFFER, raster->resolved);
    attach_buffer(raster, raster->resolved_color, GL_COLOR_ATTACHMENT0, 0);
    glBindFramebuffer(GL_FRAMEBUFFER, raster->target);
    attach_buffer(raster, raster->samples ? raster->target_buffers[0] : raster->resolved_color,
                  GL_COLOR_ATTACHMENT0, raster->samples);
    attach_buffer(raster, raster->target_buffers[1], GL_DEPTH_ATTACHMENT, raster->samples);
    if (glCheckFramebufferStatus(GL_FRAMEBUFFER) == GL_FRAMEBUFFER_COMPLETE) return true;
    raster->width = 0;
    return false;
}

static void copy_frame(const kith_raster *raster, GLuint from, GLuint to)
{
    glBindFramebuffer(GL_READ_FRAMEBUFFER, from);
    glBindFramebuffer(GL_DRAW_FRAMEBUFFER, to);
    glBlitFramebuffer(0, 0, raster->width, raster->height, 0, 0, raster->width, raster->height,
                      GL_COLOR_BUFFER_BIT, GL_NEAREST);
}

bool kith_raster_draw(kith_raster *raster, kith_render_scene *render_scene, const kith_view3d *view,
                      kith_canvas *canvas, kith_draw_counters *counters)
{
    raster->counters = counters;
    if (!resize(raster, canvas->width, canvas->height) ||
        (view && !kith_draw_scene(raster, render_scene, view)))
        return false;
    if (view && raster->samples) copy_frame(raster, raster->target, raster->resolved);
    glBindFramebuffer(GL_FRAMEBUFFER, raster->resolved);
    glViewport(0, 0, raster->width, raster->height);
    glClearColor(0, 0, 0, 1);
    if (!view) glClear(GL_COLOR_BUFFER_BIT);
    kith_draw_canvas(raster, canvas);
    return true;
}

void kith_raster_present(const kith_raster *raster)
{
    copy_frame(raster, raster->resolved, 0);
}

void kith_raster_read(const kith_raster *raster, kith_picture *picture)
{
    int width = picture->width;
    glBindFramebuffer(GL_READ_FRAMEBUFFER, raster->resolved);
    glReadPixels(0, 0, width, picture->height, GL_RGBA, GL_UNSIGNED_INT_8_8_8_8, picture->pixels);
    for (int top = 0, bottom = picture->height - 1; top <= bottom; top++, bottom--) {
        for (int x = 0; x < width; x++) {
            kith_rgba upper = picture->pixels[top * width + x];
            picture->pixels[top * width + x] = picture->pixels[bottom * width + x] | 0xff;
            picture->pixels[bottom * width + x] = upper | 0xff;
        }
    }
}
