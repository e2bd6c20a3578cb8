#include "data/document/rewrite.h"

#include "core/base/text.h"
#include "core/os/files.h"
#include "core/reflect/types.h"
#include "core/reflect/value.h"
#include "data/document/builder.h"
#include "data/document/json_writer.h"

#include <kith/document.h>

typedef struct rewriter {
    kith_arena *arena;
    const char *name;
    bool json;
    kith_buffer *text;
    kith_report *report;
    kith_value document;  // `text`, parsed
    kith_buffer new_text; // the text to insert
    kith_document_step steps[KITH_MAX_DOCUMENT_DEPTH];
} rewriter;

static bool is_vector(const kith_value *value)
{
    if (value->kind != KITH_VALUE_MAP || value->count < 2 || value->count > 4) return false;
    for (int i = 0; i < value->count; i++)
        if (value->as.members[i].value.kind != KITH_VALUE_F32 ||
            !kith_streq(value->as.members[i].key, kith_axis_names[i]))
            return false;
    return true;
}

static void put_key(rewriter *self, const char *key)
{
    static const char letters[] = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ_0123456789";
    kith_value quoted = kith_value_string(key);
    if (!self->json && *key > '9' && !key[strspn(key, letters)])
        kith_buffer_text(&self->new_text, key);
    else
        kith_write_json_line(&self->new_text, &quoted);
    kith_buffer_text(&self->new_text, ": ");
}

// In flow style. Text is always quoted, so that it stays text.
static void put_value(rewriter *self, const kith_value *value)
{
    if (value->kind != KITH_VALUE_MAP && value->kind != KITH_VALUE_LIST) {
        kith_write_json_line(&self->new_text, value);
        return;
    }
    bool keyed = value->kind == KITH_VALUE_MAP && !is_vector(value);
    kith_buffer_text(&self->new_text, keyed ? "{" : "[");
    for (int i = 0; i < value->count; i++) {
        kith_buffer_text(&self->new_text, i > 0 ? ", " : "");
        if (keyed) put_key(self, value->as.members[i].key);
        put_value(self, kith_value_child(value, i));
    }
    kith_buffer_text(&self->new_text, keyed ? "}" : "]");
}

// `a: {b: value}` for the steps from `first` to `end`.
static void put_member(rewriter *self, int first, int end, const kith_value *value)
{
    for (int i = first; i < end; i++) {
        kith_buffer_text(&self->new_text, i > first ? "{" : "");
        put_key(self, self->steps[i].key ? self->steps[i].key : "");
    }
    put_value(self, value);
    for (int i = first + 1; i < end; i++) kith_buffer_text(&self->new_text, "}");
}

// Whether the value written in a file already equals `value`, to the precision of a field.
static bool already_equals(const kith_value *written, const kith_value *value)
{
    if (!written) return false;
    if (value->kind == KITH_VALUE_F32 &&
        (written->kind == KITH_VALUE_INTEGER || kith_value_is_real(written))) {
        double number = kith_value_number(written, 0);
        return number < 0x1p127 && number > -0x1p127 && (double)(float)number == value->as.real;
    }
    if (value->kind != KITH_VALUE_MAP && value->kind != KITH_VALUE_LIST)
        return kith_value_equal(written, value);
    bool keyed =
        value->kind == KITH_VALUE_MAP && !(is_vector(value) && written->kind == KITH_VALUE_LIST);
    bool same = written->kind == (keyed ? KITH_VALUE_MAP : KITH_VALUE_LIST) &&
                written->count == value->count;
    for (int i = 0; same && i < value->count; i++)
        same = already_equals(keyed ? kith_value_find(written, value->as.members[i].key)
                                    : kith_value_child(written, i),
                              kith_value_child(value, i));
    return same;
}

static const kith_value *follow(const kith_value *value, kith_document_step step)
{
    return step.key ? kith_value_find(value, step.key) : kith_value_at(value, step.index);
}

static const kith_value *value_at(const rewriter *self, const kith_value *document, int depth)
{
    for (int i = 0; i < depth; i++) document = follow(document, self->steps[i]);
    return document;
}

// Whether two documents are equal everywhere except along the path.
static bool same_elsewhere(const rewriter *self, const kith_value *old, const kith_value *now,
                           int depth)
{
    for (int level = 0; level < depth && now; level++) {
        const kith_value *old_next = follow(old, self->steps[level]),
                         *next = follow(now, self->steps[level]);
        if (now->count != (old ? old->count : 0) + !old_next) return false;
        for (int i = 0; i < now->count; i++) {
            const char *key = now->kind == KITH_VALUE_MAP ? now->as.members[i].key : NULL;
            const kith_value *before = follow(old, (kith_document_step){key, i});
            if (kith_value_child(now, i) != next &&
                (!before || !kith_value_equal(before, kith_value_child(now, i))))
                return false;
        }
        old = old_next;
        now = next;
    }
    return now != NULL;
}

static kith_status refuse(const rewriter *self, const kith_document_text *text, const char *at,
                          const char *reason)
{
    kith_origin origin = kith_origin_in_text(text, at);
    return KITH_FAIL(self->report, KITH_ERROR_UNSUPPORTED, &origin, "%s; edit the file by hand",
                     reason);
}

// Formats the new member, and narrows the span to the insertion point.
static void format_insertion(rewriter *self, const kith_document_text *text, kith_span *span,
                             int depth, const kith_value *value)
{
    const char *at = span->last_end ? span->last_end : span->end - 1;
    if (span->kind == KITH_SPAN_BLOCK) {
        at += strcspn(at, "\r\n");
        const char *line_end = strpbrk(text->start, "\r\n");
        bool crlf = line_end && *line_end == '\r' && line_end[1] == '\n';
        kith_buffer_format(&self->new_text, "%s%*s", crlf ? "\r\n" : "\n", span->key_column, "");
    } else if (span->last_end) {
        kith_buffer_text(&self->new_text, ", ");
    }
    put_member(self, span->depth, depth, value);
    span->start = span->end = at;
}

static void format_replacement(rewriter *self, const kith_span *span, int depth,
                               const kith_value *value)
{
    if (span->depth > 0 && span->start[-1] == ':' && !self->json)
        kith_buffer_text(&self->new_text, " ");
    if (span->depth == depth) {
        put_value(self, value);
        return;
    }
    kith_buffer_text(&self->new_text, "{");
    if (span->kind == KITH_SPAN_ALIAS) // the rest stays shared
        kith_buffer_format(&self->new_text, "<<: %.*s, ", (int)(span->end - span->start),
                           span->start);
    put_member(self, span->depth, depth, value);
    kith_buffer_text(&self->new_text, "}");
}

static bool holds_comment(const kith_span *span)
{
    for (const char *at = span->start + 1; span->kind != KITH_SPAN_SCALAR && at < span->end; at++)
        if (*at == '#' && strchr(" \t\r\n", at[-1])) return true;
    return false;
}

static kith_status splice(rewriter *self, const kith_document_text *text, kith_span span, int depth,
                          const kith_value *value)
{
    const char *place = span.start;
    kith_buffer_clear(&self->new_text);
    if (span.lacks_key)
        format_insertion(self, text, &span, depth, value);
    else if (span.anchored)
        return refuse(self, text, place, "this value has an anchor, so others may share it");
    else if (holds_comment(&span))
        return refuse(self, text, place, "the comments inside this value would be lost");
    else
        format_replacement(self, &span, depth, value);

    kith_buffer changed = {.allocator = self->text->allocator};
    kith_buffer_append(&changed, self->text->data, (size_t)(span.start - self->text->data));
    kith_buffer_append(&changed, self->new_text.data, self->new_text.size);
    kith_buffer_append(&changed, span.end, (size_t)(text->end - span.end));
    kith_value document;
    kith_status status =
        changed.failed || self->new_text.failed
            ? KITH_ERROR_MEMORY
            : kith_parse_document(self->arena, self->name, &changed, &document, NULL);
    if (status == KITH_ERROR_MEMORY)
        status = KITH_OUT_OF_MEMORY(self->report);
    else if (status != KITH_OK || !already_equals(value_at(self, &document, depth), value))
        status = refuse(self, text, place, "the new value cannot be written in this layout");
    else if (!same_elsewhere(self, &self->document, &document, depth))
        status = refuse(self, text, place,
                        "an anchor or a merge key shares this, so other values would change too");
    kith_buffer_free(status == KITH_OK ? self->text : &changed);
    KITH_TRY(status);
    *self->text = changed;
    self->document = document;
    return KITH_OK;
}

// Whether the two have the same keys or length, so that each part can be set by itself.
static bool same_shape(const kith_value *written, const kith_value *value)
{
    if (written->count != value->count || value->count == 0) return false;
    if (written->kind == KITH_VALUE_LIST) return value->kind == KITH_VALUE_LIST || is_vector(value);
    for (int i = 0; i < value->count; i++)
        if (value->kind != KITH_VALUE_MAP || !kith_value_find(written, value->as.members[i].key))
            return false;
    return true;
}

static kith_status set_value(rewriter *self, int depth, const kith_value *value)
{
    const kith_value *written = value_at(self, &self->document, depth);
    if (already_equals(written, value)) return KITH_OK;
    kith_buffer converted = {.allocator = self->text->allocator};
    kith_document_text text;
    kith_status status = kith_decode_document(self->name, self->text->data, self->text->size,
                                              &converted, &text, self->report);
    bool utf16 = converted.data;
    kith_buffer_free(&converted);
    KITH_TRY(status);
    if (utf16)
        return KITH_FAIL(self->report, KITH_ERROR_UNSUPPORTED, &(kith_origin){.file = self->name},
                         "the file is in UTF-16; save it as UTF-8 to have edits written to it");
    kith_span span;
    if (!kith_find_span(&text, (kith_document_path){self->steps, depth}, &span))
        return refuse(self, &text, text.start, "the value's place in the text cannot be found");

    bool laid_out =
        span.depth == depth && (span.kind == KITH_SPAN_FLOW || span.kind == KITH_SPAN_BLOCK);
    if (!laid_out || !written || !same_shape(written, value) || depth == KITH_MAX_DOCUMENT_DEPTH)
        return splice(self, &text, span, depth, value);
    for (int i = 0; i < value->count; i++) {
        self->steps[depth] = (kith_document_step){
            written->kind == KITH_VALUE_MAP ? value->as.members[i].key : NULL, i};
        KITH_TRY(set_value(self, depth + 1, kith_value_child(value, i)));
    }
    return KITH_OK;
}

kith_status kith_rewrite_value(kith_arena *arena, const char *name, kith_buffer *text,
                               kith_document_path path, const kith_value *value,
                               kith_report *report)
{
    KITH_ASSERT(path.count > 0 && path.count <= KITH_MAX_DOCUMENT_DEPTH);
    rewriter self = {arena, name,   kith_has_extension(name, ".json"),
                     text,  report, .new_text.allocator = text->allocator};
    memcpy(self.steps, path.steps, sizeof *path.steps * (size_t)path.count);
    KITH_TRY(kith_parse_document(arena, name, text, &self.document, report));
    kith_status status = set_value(&self, path.count, value);
    kith_buffer_free(&self.new_text);
    return status;
}
