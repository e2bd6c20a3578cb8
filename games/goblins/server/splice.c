// Changes one object in a zone file's own text, so that the rest keeps its layout and comments.
#include "common/records.h"
#include "server/world.h"

enum { MAX_PATCHES = 8 };

typedef struct patch {
    const char *from, *to;
    char *text;
} patch;

typedef struct splicer {
    const char *text, *line_ending;
    const kith_value *objects;
    patch patches[MAX_PATCHES];
    int count;
} splicer;

static const char *line_end(const char *at)
{
    return at + strcspn(at, "\r\n");
}

static const char *next_line(const char *at)
{
    at = line_end(at);
    at += *at == '\r';
    return at + (*at == '\n');
}

static const char *line_start(const splicer *self, const char *at)
{
    while (at > self->text && at[-1] != '\n' && at[-1] != '\r') at--;
    return at;
}

// Columns count characters, not bytes.
static const char *start_of(const splicer *self, const kith_value *value)
{
    const char *at = self->text;
    if (!value->origin) return at;
    for (int line = 1; line < value->origin->line; line++) at = next_line(at);
    for (int column = 1; column < value->origin->column && *at; column++) do
            at++;
        while (((unsigned char)*at & 0xc0U) == 0x80);
    return at;
}

static const char *skip_quoted(const char *at)
{
    char quote = *at++;
    while (*at && *at != quote) at += quote == '"' && *at == '\\' && at[1] ? 2 : 1;
    return at + (*at != 0);
}

static const char *end_of(const splicer *self, const kith_value *value)
{
    const char *at = start_of(self, value), *end = at + (*at != 0);
    bool is_map = value->kind == KITH_VALUE_MAP, is_list = value->kind == KITH_VALUE_LIST;
    if (!is_map && !is_list) {
        if (*at == '"' || *at == '\'') return skip_quoted(at);
        const char *spelling = value->origin ? value->origin->spelling : NULL;
        bool found = spelling && strncmp(at, spelling, strlen(spelling)) == 0;
        return found ? at + strlen(spelling) : line_end(at);
    }
    if (value->count)
        end = end_of(self, is_map ? &value->as.members[value->count - 1].value
                                  : &value->as.items[value->count - 1]);
    const char *closer = *at == '{' || *at == '[' ? strchr(end, is_map ? '}' : ']') : NULL;
    return closer ? closer + 1 : end;
}

// Takes `text`.
static void add_patch(splicer *self, const char *from, const char *to, char *text)
{
    self->patches[self->count++] = (patch){from, to, text};
}

static void replace(splicer *self, const kith_value *value, char *text)
{
    add_patch(self, start_of(self, value), end_of(self, value), text);
}

// False if a member that changed is not written in the file.
static bool change_members(splicer *self, const kith_value *written, const zone_object *old,
                           const zone_object *changed)
{
    const kith_value *props = kith_value_find(written, "props");
    for (int i = 0; i <= Placement_type.member_count; i++) {
        const kith_field *member =
            i < Placement_type.member_count ? &Placement_type.members[i] : NULL;
        const kith_type *type = member ? member->type : props_type(old->place.prefab);
        size_t offset = member ? member->offset : offsetof(zone_object, props);
        const kith_value *value = member ? kith_value_find(written, member->name) : props;
        char *before = json_text(type, (const char *)old + offset);
        char *after = json_text(type, (const char *)changed + offset);
        bool differs = before && after && !same(before, after);
        free(before);
        if (differs && value) {
            replace(self, value, after);
            continue;
        }
        free(after);
        if (differs) return false;
    }
    return true;
}

static void change(splicer *self, const kith_value *written, const zone_object *old,
                   const zone_object *changed)
{
    if (change_members(self, written, old, changed)) return;
    while (self->count) free(self->patches[--self->count].text);
    replace(self, written, object_text(changed));
}

// What stands before the object on its line, if that is only indentation and YAML's dash.
static bool begins_line(const splicer *self, const char *start)
{
    const char *line = line_start(self, start);
    return line + strspn(line, " \t-") == start;
}

static void remove_object(splicer *self, int index)
{
    const kith_value *items = self->objects->as.items;
    const char *start = start_of(self, &items[index]), *end = end_of(self, &items[index]);
    const char *rest = end + strspn(end, " \t,");
    if (begins_line(self, start) && (rest == line_end(rest) || *rest == '#'))
        add_patch(self, line_start(self, start), next_line(rest), need(strdup("")));
    else
        add_patch(self, start, rest, need(strdup("")));
    if (index == 0 || index + 1 < self->objects->count) return;
    const char *comma = end_of(self, &items[index - 1]);
    comma += strspn(comma, " \t");
    if (*comma == ',') add_patch(self, comma, comma + 1, need(strdup("")));
}

// It starts as the last one does: on a line of its own, with the same indentation, or not.
static void append(splicer *self, const zone_object *added)
{
    const kith_value *objects = self->objects;
    char *object = object_text(added), *text = NULL;
    const char *at = start_of(self, objects);
    bool bracketed = *at == '[';
    size_t size;
    FILE *out = need(open_memstream(&text, &size));
    at += bracketed;
    if (objects->count) {
        const char *last = start_of(self, &objects->as.items[objects->count - 1]);
        const char *line = line_start(self, last);
        at = end_of(self, &objects->as.items[objects->count - 1]);
        if (!bracketed) at = line_end(at);
        fputs(bracketed ? "," : "", out);
        if (begins_line(self, last))
            fprintf(out, "%s%.*s", self->line_ending, (int)(last - line), line);
        else
            fputc(' ', out);
    } else {
        fputs(self->line_ending, out);
    }
    fputs(object, out);
    fclose(out);
    free(object);
    add_patch(self, at, at, need(text));
}

static int compare_patches(const void *a, const void *b)
{
    const char *left = ((const patch *)a)->from, *right = ((const patch *)b)->from;
    return (left > right) - (left < right);
}

static char *apply_patches(splicer *self)
{
    char *text = NULL;
    size_t size;
    FILE *out = need(open_memstream(&text, &size));
    const char *at = self->text;
    qsort(self->patches, (size_t)self->count, sizeof *self->patches, compare_patches);
    for (int i = 0; i < self->count; i++) {
        const patch *next = &self->patches[i];
        if (next->from > at) fwrite(at, 1, (size_t)(next->from - at), out);
        fputs(next->text, out);
        free(next->text);
        at = next->to;
    }
    fputs(at, out);
    fclose(out);
    return need(text);
}

char *splice_zone(const char *file, const char *text, const zone *land, const zone_object *old,
                  const zone_object *changed)
{
    kith_arena *scratch = need(kith_arena_create(NULL));
    kith_value document;
    kith_error error;
    splicer self = {.text = text, .line_ending = strstr(text, "\r\n") ? "\r\n" : "\n"};
    if (parse_text(scratch, file, text, &document, &error)) {
        self.objects =
            document.kind == KITH_VALUE_LIST ? &document : kith_value_find(&document, "objects");
        if (!old)
            append(&self, changed);
        else if (changed)
            change(&self, &self.objects->as.items[old - land->objects], old, changed);
        else
            remove_object(&self, (int)(old - land->objects));
    }
    kith_arena_destroy(scratch);
    return apply_patches(&self);
}
