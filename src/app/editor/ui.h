// Dear ImGui, for C, drawing on a canvas. A label is also its widget's identity within the
// enclosing scopes, and what follows `##` in it is not shown. Text that a user wrote is never a
// label.
#ifndef KITH_APP_EDITOR_UI_H
#define KITH_APP_EDITOR_UI_H

#include <kith/canvas.h>

#include <SDL.h>

KITH_BEGIN_C

typedef struct kith_ui kith_ui;

#define KITH_UI_ACCENT 0xffc857ffU

// `font` is a TrueType file that outlives the UI. Null without memory.
kith_ui *kith_ui_create(const void *font, size_t font_size);
void kith_ui_destroy(kith_ui *ui);

// The glyphs that triangles refer to, as one byte of coverage for each pixel.
const uint8_t *kith_ui_atlas(kith_ui *ui, int *width, int *height);

// Hears of each widget that is laid out, by its label or its text.
typedef void kith_ui_observer(void *user, const char *name, kith_rect rect);
void kith_ui_observe(kith_ui *ui, kith_ui_observer *observer, void *user);

// A pass sees one state of the keys and buttons, so give it one change of them.
void kith_ui_take_event(kith_ui *ui, const SDL_Event *event);
void kith_ui_begin_pass(kith_ui *ui, kith_vec2 size, float seconds);
void kith_ui_end_pass(void);

// As of the last pass: a text box has the keys; a panel, a menu or a drag has the mouse.
bool kith_ui_has_keyboard(const kith_ui *ui);
bool kith_ui_has_mouse(const kith_ui *ui);

typedef struct kith_ui_vertex {
    kith_vec2 position, uv; // `uv` is from 0 to 1
    uint8_t color[4];
} kith_ui_vertex;

// Gives the last pass's triangles, a list at a time.
typedef void kith_ui_painter(void *user, kith_rect clip, const kith_ui_vertex *vertices,
                             const uint16_t *indices, int index_count);
void kith_ui_paint(kith_ui *ui, kith_ui_painter *painter, void *user);

// The rest are for inside a pass.

typedef struct kith_ui_pointer {
    kith_vec2 position;
    bool down, pressed; // the left button
} kith_ui_pointer;

kith_ui_pointer kith_ui_get_pointer(void);

// The height of a line of text, which grows with the window.
float kith_ui_unit(void);

void kith_ui_begin_panel(const char *label, kith_rect rect);
void kith_ui_end_panel(void);

// A part that scrolls, and fills the panel but for `margin` pixels below.
void kith_ui_begin_scroll(const char *label, float margin);
void kith_ui_end_scroll(void);

// Calls `row` for those of `count` equally high rows that can be seen.
void kith_ui_rows(int count, void (*row)(void *user, int index), void *user);

void kith_ui_push_scope(const char *name);
void kith_ui_push_index(int index);
void kith_ui_pop_scope(void);
void kith_ui_same_line(void);

// Greys out widgets, until the end.
void kith_ui_begin_disabled(bool disabled);
void kith_ui_end_disabled(void);

// The next widget takes one of `parts` equal parts of what is left of the line, less `margin`.
void kith_ui_share_line(int parts, float margin);

typedef enum kith_ui_tone { KITH_UI_PLAIN, KITH_UI_FAINT, KITH_UI_STRONG } kith_ui_tone;

void kith_ui_text(kith_ui_tone tone, const char *text);
void kith_ui_paragraph(kith_ui_tone tone, const char *text);
float kith_ui_paragraph_height(const char *text);

// Begins a line with a name, in a column of its own. The whole name shows under the pointer.
void kith_ui_name(const char *name);

// These are true when they are clicked, or have changed their value.
bool kith_ui_button(const char *label);
bool kith_ui_checkbox(const char *label, bool *value);
bool kith_ui_drag_real(const char *label, double *value, float speed);
bool kith_ui_drag_integer(const char *label, int64_t *value);
bool kith_ui_slider(const char *label, int64_t *value, int64_t low, int64_t high);
bool kith_ui_option(const char *text, bool selected);

// A text box. Gives the new text, until the next call, at each change if it is `live`, and
// otherwise when it is left or Enter is pressed. Null at other times.
const char *kith_ui_input(const char *label, const char *text, const char *hint, bool live);

// Each is true while it is open, and must then be ended.
bool kith_ui_begin_choice(const char *label, const char *shown);
void kith_ui_end_choice(void);
bool kith_ui_begin_menu(const char *label);
void kith_ui_end_menu(void);
bool kith_ui_begin_branch(const char *name, const char *summary);
void kith_ui_end_branch(void);

// A heading that starts open. True while it is.
bool kith_ui_section(const char *text);

// A row of a tree, indented by `depth`. `open` is null for a leaf. True when it is chosen.
bool kith_ui_tree_row(const char *text, const char *aside, int depth, bool *open, bool selected,
                      bool faint);

// The last widget can be dragged as a number, or takes one that is dropped on it.
void kith_ui_drag_source(uint64_t number, const char *text);
bool kith_ui_drop_target(uint64_t *number);

KITH_END_C

#endif
