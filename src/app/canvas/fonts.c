#include "app/canvas/fonts.h"

#include "core/base/text.h"
#include "core/os/files.h"

#include <ft2build.h>
#include FT_ADVANCES_H
#include FT_FREETYPE_H

#include <math.h>
#include <stdio.h>

enum {
    PAGE_SIDE = 1024,
    PAGES_KEPT = 4,
    BUILTIN_FONTS = 3,
    MAX_FONT_FILE = 64 << 20,
};

struct kith_face {
    char path[KITH_PATH_SIZE];
    kith_buffer file;
    FT_Face outlines;    // null if the file could not be used
    float scale, ascent; // for a line of height 1
};

struct kith_fonts {
    FT_Library library;
    KITH_ARRAY(kith_face *) faces; // a built-in one is null until it is asked for
    KITH_ARRAY(kith_glyph) glyphs;
    kith_index glyphs_by_key;
    KITH_ARRAY(kith_image) pages;
    int page, x, y, row_height; // where the next glyph goes
};

bool kith_fonts_create(kith_canvas *canvas)
{
    canvas->fonts = kith_allocate_zeroed(canvas->allocator, sizeof *canvas->fonts);
    for (int i = 0; canvas->fonts && i < BUILTIN_FONTS; i++)
        if (!KITH_PUSH(canvas->allocator, &canvas->fonts->faces, NULL)) return false;
    return canvas->fonts && FT_Init_FreeType(&canvas->fonts->library) == 0;
}

void kith_fonts_destroy(kith_canvas *canvas)
{
    kith_fonts *fonts = canvas->fonts;
    if (!fonts) return;
    if (fonts->library) FT_Done_FreeType(fonts->library);
    for (int i = 0; i < fonts->faces.count; i++) {
        if (fonts->faces.items[i]) kith_buffer_free(&fonts->faces.items[i]->file);
        kith_free(canvas->allocator, fonts->faces.items[i]);
    }
    kith_free(canvas->allocator, fonts->faces.items);
    kith_free(canvas->allocator, fonts->glyphs.items);
    kith_free(canvas->allocator, fonts->pages.items);
    kith_index_free(canvas->allocator, &fonts->glyphs_by_key);
    kith_free(canvas->allocator, fonts);
}

void kith_fonts_tidy(kith_canvas *canvas)
{
    kith_fonts *fonts = canvas->fonts;
    if (fonts->page < PAGES_KEPT) return;
    fonts->glyphs.count = fonts->page = fonts->x = fonts->y = fonts->row_height = 0;
    kith_index_clear(&fonts->glyphs_by_key);
}

// Null without memory.
static kith_face *new_face(kith_canvas *canvas, const char *path)
{
    kith_face *face = kith_allocate_zeroed(canvas->allocator, sizeof *face);
    canvas->failed |= !face;
    if (!face) return NULL;
    snprintf(face->path, sizeof face->path, "%s", path);
    face->file.allocator = canvas->allocator;
    return face;
}

// `bytes` must last as long as the face.
static bool read_outlines(kith_fonts *fonts, kith_face *face, const char *bytes, size_t size)
{
    FT_Face outlines;
    if (FT_New_Memory_Face(fonts->library, (const FT_Byte *)bytes, (FT_Long)size, 0, &outlines) !=
        0)
        return false;
    if (!FT_IS_SCALABLE(outlines) || outlines->ascender <= outlines->descender) {
        FT_Done_Face(outlines);
        return false;
    }
    face->outlines = outlines;
    face->scale = 1 / (float)(outlines->ascender - outlines->descender);
    face->ascent = (float)outlines->ascender * face->scale;
    return true;
}

static kith_face *open_face(kith_canvas *canvas, const char *path)
{
    kith_face *face = new_face(canvas, path);
    if (!face) return NULL;
    kith_report reading = {0};
    bool found = kith_read_file(path, MAX_FONT_FILE, NULL, &face->file, &reading) == KITH_OK;
    if (!found || !read_outlines(canvas->fonts, face, face->file.data, face->file.size))
        kith_warn(canvas->report, KITH_ERROR_IO, &(kith_origin){.file = path},
                  "%s; drawing with the built-in letters instead",
                  found ? "it is not a whole TrueType font"
                        : kith_problem_text(&reading.last_error));
    return face;
}

static kith_face *open_builtin_face(kith_canvas *canvas, kith_font font)
{
    kith_face *face = new_face(canvas, "");
    const kith_font_file *file = &kith_builtin_fonts[font];
    if (face && !read_outlines(canvas->fonts, face, file->bytes, file->size)) canvas->failed = true;
    return face;
}

kith_font kith_load_font(kith_canvas *canvas, const char *path)
{
    kith_fonts *fonts = canvas->fonts;
    for (int i = BUILTIN_FONTS; i < fonts->faces.count; i++)
        if (fonts->faces.items[i] && kith_streq(fonts->faces.items[i]->path, path)) return i;
    if (!KITH_PUSH(canvas->allocator, &fonts->faces, NULL)) {
        canvas->failed = true;
        return -1;
    }
    fonts->faces.items[fonts->faces.count - 1] = open_face(canvas, path);
    return fonts->faces.count - 1;
}

const kith_face *kith_font_face(kith_canvas *canvas, kith_font font)
{
    kith_face **faces = canvas->fonts->faces.items;
    if (font < 0 || font >= canvas->fonts->faces.count ||
        (font >= BUILTIN_FONTS && !(faces[font] && faces[font]->outlines)))
        font = KITH_FONT_SANS;
    if (!faces[font]) faces[font] = open_builtin_face(canvas, font);
    return faces[font] && faces[font]->outlines ? faces[font] : NULL;
}

float kith_face_advance(const kith_face *face, uint32_t character, uint32_t next)
{
    FT_UInt glyph = FT_Get_Char_Index(face->outlines, character);
    FT_Fixed advance = 0;
    FT_Vector kerning = {0, 0};
    FT_Get_Advance(face->outlines, glyph, FT_LOAD_NO_SCALE, &advance);
    if (next)
        FT_Get_Kerning(face->outlines, glyph, FT_Get_Char_Index(face->outlines, next),
                       FT_KERNING_UNSCALED, &kerning);
    return (float)(advance + kerning.x) * face->scale;
}

// Finds a place in rows, and returns its page; zero without memory.
static kith_image make_room(kith_canvas *canvas, int width, int height)
{
    kith_fonts *fonts = canvas->fonts;
    if (fonts->x + width > PAGE_SIDE) {
        fonts->y += fonts->row_height;
        fonts->x = fonts->row_height = 0;
    }
    if (fonts->y + height > PAGE_SIDE) {
        fonts->page++;
        fonts->x = fonts->y = fonts->row_height = 0;
    }
    if (fonts->page == fonts->pages.count) {
        if (!KITH_RESERVE(canvas->allocator, &fonts->pages, fonts->page + 1)) return 0;
        kith_image page = kith_canvas_add_image(canvas, PAGE_SIDE, PAGE_SIDE);
        if (!page) return 0;
        fonts->pages.items[fonts->pages.count++] = page;
    }
    if (height > fonts->row_height) fonts->row_height = height;
    return fonts->pages.items[fonts->page];
}

// `width` and `height` include the border.
static void copy_to_page(kith_canvas *canvas, kith_image page, const FT_Bitmap *ink, int width,
                         int height)
{
    kith_fonts *fonts = canvas->fonts;
    kith_canvas_image *image = &canvas->images.items[page];
    for (int y = 0; y < height; y++) {
        kith_rgba *row = image->picture.pixels + (fonts->y + y) * PAGE_SIDE + fonts->x;
        memset(row, 0, sizeof *row * (size_t)width);
        for (int x = 1; y > 0 && y < height - 1 && x < width - 1; x++)
            row[x] = ink->buffer[(y - 1) * ink->pitch + x - 1] * 0x01010101U;
    }
    if (image->changed_top >= image->changed_bottom || fonts->y < image->changed_top)
        image->changed_top = fonts->y;
    if (fonts->y + height > image->changed_bottom) image->changed_bottom = fonts->y + height;
    fonts->x += width;
}

static bool render_glyph(kith_canvas *canvas, kith_glyph *glyph)
{
    const kith_face *face = glyph->face;
    FT_Size_RequestRec line = {FT_SIZE_REQUEST_TYPE_REAL_DIM, .height = glyph->size * 64};
    if (FT_Request_Size(face->outlines, &line) != 0 ||
        FT_Load_Char(face->outlines, glyph->character,
                     FT_LOAD_RENDER | FT_LOAD_NO_HINTING | FT_LOAD_NO_BITMAP) != 0)
        return true;
    const FT_GlyphSlotRec *drawn = face->outlines->glyph;
    // A clear border keeps smoothing from reaching a neighbour.
    int width = (int)drawn->bitmap.width + 2, height = (int)drawn->bitmap.rows + 2;
    if (width <= 2 || height <= 2 || width > PAGE_SIDE || height > PAGE_SIDE) return true;

    glyph->page = make_room(canvas, width, height);
    if (!glyph->page) return false;
    glyph->source =
        (kith_rect){(float)canvas->fonts->x, (float)canvas->fonts->y, (float)width, (float)height};
    glyph->offset =
        (kith_vec2){(float)(drawn->bitmap_left - 1),
                    roundf(face->ascent * (float)glyph->size) - (float)(drawn->bitmap_top + 1)};
    copy_to_page(canvas, glyph->page, &drawn->bitmap, width, height);
    return true;
}

const kith_glyph *kith_face_glyph(kith_canvas *canvas, const kith_face *face, uint32_t character,
                                  int size)
{
    kith_fonts *fonts = canvas->fonts;
    uint64_t key[2] = {(uintptr_t)face, (uint64_t)size << 32 | character};
    uint64_t hash = kith_hash_bytes(key, sizeof key, 0);
    for (kith_probe probe = kith_probe_for(&fonts->glyphs_by_key, hash); kith_probe_next(&probe);) {
        const kith_glyph *known = &fonts->glyphs.items[probe.number];
        if (known->face == face && known->character == character && known->size == size)
            return known;
    }
    kith_glyph glyph = {.face = face, .character = character, .size = size};
    if (!kith_index_reserve(canvas->allocator, &fonts->glyphs_by_key, fonts->glyphs.count + 1) ||
        !render_glyph(canvas, &glyph) || !KITH_PUSH(canvas->allocator, &fonts->glyphs, glyph)) {
        canvas->failed = true;
        return NULL;
    }
    kith_index_insert(&fonts->glyphs_by_key, hash, (uint32_t)fonts->glyphs.count - 1);
    return &fonts->glyphs.items[fonts->glyphs.count - 1];
}
