#include "app/canvas/fonts.h"

#include "core/base/text.h"
#include "core/os/files.h"

#include <stb_easy_font.h>
#include <stb_truetype.h>
#include <stdio.h>
#include <unistd.h>

enum {
    PAGE_SIDE = 1024,
    PAGES_KEPT = 4,
    BUILTIN_FONTS = 3,
    BUILTIN_LINE = 12, // the height of a line of the built-in letters, in their units
    MAX_FONT_FILE = 64 << 20,
    PATH_SIZE = 4096,
};

struct kith_face {
    char path[PATH_SIZE];
    kith_buffer file;
    bool usable;
    stbtt_fontinfo info;
    float scale, ascent; // for a line of height 1
};

struct kith_fonts {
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
    return canvas->fonts != NULL;
}

void kith_fonts_destroy(kith_canvas *canvas)
{
    kith_fonts *fonts = canvas->fonts;
    if (!fonts) return;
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

static size_t big_endian(const char *bytes, int count)
{
    size_t value = 0;
    for (int i = 0; i < count; i++) value = value << 8 | (uint8_t)bytes[i];
    return value;
}

// stb trusts its file, so at least see that this is a font and has not been cut short.
static bool is_whole_font(const kith_buffer *file)
{
    enum { HEADER = 12, ENTRY = 16 };
    if (file->size < HEADER || stbtt_GetFontOffsetForIndex((const uint8_t *)file->data, 0) != 0)
        return false;
    size_t tables = big_endian(file->data + 4, 2);
    if (HEADER + ENTRY * tables > file->size) return false;
    for (size_t i = 0; i < tables; i++) {
        const char *entry = file->data + HEADER + ENTRY * i;
        if (big_endian(entry + 8, 4) + big_endian(entry + 12, 4) > file->size) return false;
    }
    return true;
}

static kith_face *open_face(kith_canvas *canvas, const char *path)
{
    kith_face *face = kith_allocate_zeroed(canvas->allocator, sizeof *face);
    if (!face) {
        canvas->failed = true;
        return NULL;
    }
    snprintf(face->path, sizeof face->path, "%s", path);
    face->file.allocator = canvas->allocator;
    kith_report reading = {0};
    bool found = kith_read_file(path, MAX_FONT_FILE, NULL, &face->file, &reading) == KITH_OK;
    face->usable = found && is_whole_font(&face->file) &&
                   stbtt_InitFont(&face->info, (const uint8_t *)face->file.data, 0);
    if (!face->usable) {
        kith_warn(canvas->report, KITH_ERROR_IO, &(kith_origin){.file = path},
                  "%s; drawing with the built-in letters instead",
                  found ? "it is not a whole TrueType font"
                        : kith_problem_text(&reading.last_error));
        return face;
    }
    int ascent;
    stbtt_GetFontVMetrics(&face->info, &ascent, NULL, NULL);
    face->scale = stbtt_ScaleForPixelHeight(&face->info, 1);
    face->ascent = (float)ascent * face->scale;
    return face;
}

static kith_face *open_builtin_face(kith_canvas *canvas, kith_font font)
{
    static const char *const names[] = {"DejaVuSans", "DejaVuSans-Bold", "DejaVuSansMono"};
    static const char *const folders[] = {"dejavu-sans-fonts", "dejavu-sans-mono-fonts", "dejavu",
                                          "TTF", "truetype/dejavu"};
    char path[128];
    for (int i = 0; i < KITH_COUNT_OF(folders); i++) {
        snprintf(path, sizeof path, "/usr/share/fonts/%s/%s.ttf", folders[i], names[font]);
        if (access(path, R_OK) == 0) break;
    }
    return open_face(canvas, path);
}

kith_font kith_load_font(kith_canvas *canvas, const char *path)
{
    kith_fonts *fonts = canvas->fonts;
    for (int i = 0; i < fonts->faces.count; i++)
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
    if (font < 0 || font >= canvas->fonts->faces.count) return NULL;
    kith_face **face = &canvas->fonts->faces.items[font];
    if (!*face && font < BUILTIN_FONTS) *face = open_builtin_face(canvas, font);
    return *face && (*face)->usable ? *face : NULL;
}

static char builtin_letter(uint32_t character)
{
    return (char)(character >= ' ' && character <= '~' ? character : '?');
}

float kith_face_advance(const kith_face *face, uint32_t character, uint32_t next)
{
    if (!face)
        return (float)stb_easy_font_width((char[]){builtin_letter(character), 0}) / BUILTIN_LINE;
    int advance;
    stbtt_GetCodepointHMetrics(&face->info, (int)character, &advance, NULL);
    if (next) advance += stbtt_GetCodepointKernAdvance(&face->info, (int)character, (int)next);
    return (float)advance * face->scale;
}

void kith_draw_builtin_letter(kith_canvas *canvas, uint32_t character, kith_vec2 at, float size,
                              kith_rgba color)
{
    float quads[32][4][4]; // each corner is x, y, z and a colour
    int count = stb_easy_font_print(0, 1, (char[]){builtin_letter(character), 0}, NULL, quads,
                                    sizeof quads);
    float unit = size / BUILTIN_LINE;
    for (int i = 0; i < count; i++) {
        const float *low = quads[i][0], *high = quads[i][2];
        kith_rect bar = {at.x + low[0] * unit, at.y + low[1] * unit, (high[0] - low[0]) * unit,
                         (high[1] - low[1]) * unit};
        kith_fill_rect(canvas, bar, 0, color);
    }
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

static void copy_to_page(kith_canvas *canvas, kith_image page, const uint8_t *ink, int width,
                         int height)
{
    kith_fonts *fonts = canvas->fonts;
    kith_canvas_image *image = &canvas->images.items[page];
    for (int y = 0; y < height; y++) {
        kith_rgba *row = image->picture.pixels + (fonts->y + y) * PAGE_SIDE + fonts->x;
        for (int x = 0; x < width; x++) row[x] = ink[y * width + x] * 0x01010101U;
    }
    if (image->changed_top >= image->changed_bottom || fonts->y < image->changed_top)
        image->changed_top = fonts->y;
    if (fonts->y + height > image->changed_bottom) image->changed_bottom = fonts->y + height;
    fonts->x += width;
}

static bool render_glyph(kith_canvas *canvas, kith_glyph *glyph)
{
    const kith_face *face = glyph->face;
    float scale = face->scale * (float)glyph->size;
    int character = (int)glyph->character, left, top, right, bottom;
    stbtt_GetCodepointBitmapBox(&face->info, character, scale, scale, &left, &top, &right, &bottom);
    // A clear border keeps smoothing from reaching a neighbour.
    int width = right - left + 2, height = bottom - top + 2;
    if (width <= 2 || height <= 2 || width > PAGE_SIDE || height > PAGE_SIDE) return true;

    glyph->page = make_room(canvas, width, height);
    uint8_t *ink =
        glyph->page ? kith_allocate_zeroed(canvas->allocator, (size_t)width * height) : NULL;
    if (!ink) return false;
    stbtt_MakeCodepointBitmap(&face->info, ink + width + 1, width - 2, height - 2, width, scale,
                              scale, character);
    glyph->source =
        (kith_rect){(float)canvas->fonts->x, (float)canvas->fonts->y, (float)width, (float)height};
    glyph->offset = (kith_vec2){(float)(left - 1),
                                roundf(face->ascent * (float)glyph->size) + (float)(top - 1)};
    copy_to_page(canvas, glyph->page, ink, width, height);
    kith_free(canvas->allocator, ink);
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
