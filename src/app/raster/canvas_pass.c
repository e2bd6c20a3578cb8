// Drawing a canvas's triangles with OpenGL.
#include "app/raster/gl.h"

static void bind_image(kith_canvas_image *image)
{
    const kith_picture *picture = &image->picture;
    bool fresh = !image->texture;
    if (fresh) glGenTextures(1, &image->texture);
    glBindTexture(GL_TEXTURE_2D, image->texture);
    if (fresh || image->resized) {
        GLint filter = image->nearest ? GL_NEAREST : GL_LINEAR;
        glTexImage2D(GL_TEXTURE_2D, 0, GL_RGBA8, picture->width, picture->height, 0, GL_RGBA,
                     GL_UNSIGNED_INT_8_8_8_8, picture->pixels);
        glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MIN_FILTER, filter);
        glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MAG_FILTER, filter);
        glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_WRAP_S, GL_CLAMP_TO_EDGE);
        glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_WRAP_T, GL_CLAMP_TO_EDGE);
    } else if (image->changed_top < image->changed_bottom) {
        glTexSubImage2D(GL_TEXTURE_2D, 0, 0, image->changed_top, picture->width,
                        image->changed_bottom - image->changed_top, GL_RGBA,
                        GL_UNSIGNED_INT_8_8_8_8,
                        picture->pixels + image->changed_top * picture->width);
    }
    image->resized = false;
    image->changed_top = picture->height;
    image->changed_bottom = 0;
}

void kith_draw_canvas(kith_raster *raster, kith_canvas *canvas)
{
    if (canvas->indices.count == 0) return;
    GLuint program = raster->programs[KITH_PROGRAM_CANVAS];
    const GLsizei stride = sizeof(kith_canvas_vertex);
    glUseProgram(program);
    glUniform2f(UNIFORM(program, "size"), (float)canvas->width, (float)canvas->height);
    glBindVertexArray(raster->canvas_array);
    glBindBuffer(GL_ARRAY_BUFFER, raster->canvas_buffers[0]);
    glBufferData(GL_ARRAY_BUFFER, (GLsizeiptr)stride * canvas->vertices.count,
                 canvas->vertices.items, GL_STREAM_DRAW);
    glBindBuffer(GL_ELEMENT_ARRAY_BUFFER, raster->canvas_buffers[1]);
    glBufferData(GL_ELEMENT_ARRAY_BUFFER, (GLsizeiptr)sizeof(uint32_t) * canvas->indices.count,
                 canvas->indices.items, GL_STREAM_DRAW);
    glVertexAttribPointer(0, 4, GL_FLOAT, GL_FALSE, stride, NULL);
    glVertexAttribPointer(1, 4, GL_UNSIGNED_BYTE, GL_TRUE, stride,
                          kith_gl_offset(offsetof(kith_canvas_vertex, color)));
    glEnableVertexAttribArray(0);
    glEnableVertexAttribArray(1);

    glDisable(GL_DEPTH_TEST);
    glDisable(GL_CULL_FACE);
    glEnable(GL_BLEND);
    glBlendFunc(GL_ONE, GL_ONE_MINUS_SRC_ALPHA);
    glEnable(GL_SCISSOR_TEST);
    glActiveTexture(GL_TEXTURE0);
    for (int i = 0; i < canvas->batches.count; i++) {
        const kith_canvas_batch *batch = &canvas->batches.items[i];
        kith_pixel_box clip = batch->clip;
        bind_image(&canvas->images.items[batch->image < 0 ? 0 : batch->image]);
        glScissor(clip.left, canvas->height - clip.bottom, clip.right - clip.left,
                  clip.bottom - clip.top);
        glDrawElements(GL_TRIANGLES, batch->count, GL_UNSIGNED_INT,
                       kith_gl_offset(sizeof(uint32_t) * (size_t)batch->first));
        raster->counters->draw_calls++;
    }
    glDisable(GL_SCISSOR_TEST);
}
