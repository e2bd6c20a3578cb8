#include "arcade/draft.h"

#include "core/base/text.h"
#include "core/reflect/value_reader.h"

#include <math.h>

void kith_draft_put(kith_draft *draft, kith_value *map, const char *key, kith_value value)
{
    int count = map->kind == KITH_VALUE_MAP ? map->count : 0;
    kith_member *members = KITH_NEW(draft->arena, kith_member, count + 1);
    draft->failed |= !members;
    if (!members) return;
    int kept = 0;
    for (int i = 0; i < count; i++)
        if (!kith_streq(map->as.members[i].key, key)) members[kept++] = map->as.members[i];
    if (value.kind != KITH_VALUE_NULL) members[kept++] = (kith_member){key, value, value.origin};
    *map = (kith_value){KITH_VALUE_MAP, kept, .as.members = members, .origin = map->origin};
}

kith_value kith_draft_part(const kith_value *map, const char *key)
{
    const kith_value *found = kith_value_find(map, key);
    return found ? *found : kith_value_null();
}

// The members of `over` come last, which tells what was written later.
kith_value kith_draft_merge(kith_draft *draft, kith_value under, kith_value over, int depth)
{
    if (under.kind != KITH_VALUE_MAP || over.kind != KITH_VALUE_MAP || depth > KITH_MAX_VALUE_DEPTH)
        return over;
    kith_member *members = KITH_NEW(draft->arena, kith_member, under.count + over.count);
    draft->failed |= !members;
    if (!members) return over;
    int count = 0;
    for (int i = 0; i < under.count; i++)
        if (!kith_value_find(&over, under.as.members[i].key))
            members[count++] = under.as.members[i];
    for (int i = 0; i < over.count; i++) {
        kith_member *member = &members[count++];
        *member = over.as.members[i];
        member->value =
            kith_draft_merge(draft, kith_draft_part(&under, member->key), member->value, depth + 1);
    }
    return (kith_value){KITH_VALUE_MAP, count, .as.members = members, .origin = over.origin};
}

static kith_status resolve_tags(kith_draft *draft)
{
    kith_value tags = kith_draft_part(&draft->state, "tags");
    if (tags.kind == KITH_VALUE_NULL) return KITH_OK;
    kith_path path = kith_path_key(draft->path, "tags");
    const kith_value *written = tags.kind == KITH_VALUE_LIST ? tags.as.items : &tags;
    int count = tags.kind == KITH_VALUE_LIST ? tags.count : 1;
    kith_value *items = KITH_NEW(draft->arena, kith_value, count);
    int kept = 0;
    for (int i = 0; items && i < count; i++) {
        const char *tag;
        KITH_TRY(kith_read_str(&path, &written[i], &tag));
        if (tags.kind != KITH_VALUE_LIST && tags.origin && tags.origin->spelling &&
            strpbrk(tag, ",; "))
            KITH_WARN_AT(
                &path, KITH_ERROR_TYPE, tags.origin,
                "\"%.100s\" is one tag; for a list write [%.100s], or else put it in quotes", tag,
                strchr(tag, ',') ? tag : "a, b");
        tag = kith_normalize_tag(draft->arena, tag);
        if (!tag) return KITH_OUT_OF_MEMORY(path.report);
        bool wanted = *tag;
        for (int j = 0; j < kept; j++) wanted &= !kith_streq(items[j].as.string, tag);
        if (wanted) items[kept++] = kith_value_string(tag);
    }
    draft->failed |= !items;
    kith_draft_put(draft, &draft->state, "tags", kith_value_list(items, kept));
    return KITH_OK;
}

static kith_status resolve_names(kith_draft *draft)
{
    const char *name = "";
    KITH_TRY(kith_optional_str(draft->path, &draft->state, "name", &name));
    char *codename = kith_normalize_tag(draft->arena, name);
    if (!codename) return KITH_OUT_OF_MEMORY(draft->path->report);
    for (char *space = codename; (space = strchr(space, ' ')) != NULL;) *space = '_';
    if (!kith_optional(&draft->state, "codename"))
        kith_draft_put(draft, &draft->state, "codename", kith_value_string(codename));

    kith_value text = kith_draft_part(&draft->state, "text");
    if (text.kind == KITH_VALUE_NULL || text.kind == KITH_VALUE_MAP) return KITH_OK;
    kith_value whole = kith_value_null();
    kith_draft_put(draft, &whole, "value", text);
    kith_draft_put(draft, &draft->state, "text", whole);
    return KITH_OK;
}

// Rewrites the colour under `key`, if there is one, as four numbers.
static kith_status resolve_color(kith_draft *draft, const kith_path *path, kith_value *map,
                                 const char *key)
{
    const kith_value *color = kith_optional(map, key);
    if (!color || (color->kind == KITH_VALUE_LIST && color->count == 0)) return KITH_OK;
    int32_t channels[4];
    KITH_TRY(kith_read_rgba(path, color, channels));
    kith_value *items = KITH_NEW(draft->arena, kith_value, 4);
    if (!items) return KITH_OUT_OF_MEMORY(path->report);
    for (int i = 0; i < 4; i++) items[i] = kith_value_integer(channels[i]);
    kith_draft_put(draft, map, key, kith_value_list(items, 4));
    return KITH_OK;
}

static kith_status resolve_style(kith_draft *draft)
{
    static const char *const keys[] = {"fill", "stroke"};
    kith_value style = kith_draft_part(&draft->state, "style");
    kith_path path = kith_path_key(draft->path, "style");
    for (int i = 0; style.kind == KITH_VALUE_MAP && i < 2; i++) {
        kith_value paint = kith_draft_part(&style, keys[i]);
        kith_path inner = kith_path_key(&path, keys[i]);
        // In YAML, an unquoted #ff0000 is a comment, and leaves the key empty.
        if (paint.kind == KITH_VALUE_NULL && paint.origin && paint.origin->spelling &&
            !*paint.origin->spelling)
            return KITH_FAIL_AT(&inner, KITH_ERROR_MISSING, paint.origin,
                                "there is no colour here; a hex one needs quotes");
        if (paint.kind != KITH_VALUE_NULL &&
            (paint.kind != KITH_VALUE_MAP || kith_value_find(&paint, "r"))) {
            kith_value color = paint;
            paint = kith_value_null();
            kith_draft_put(draft, &paint, "color", color);
        }
        KITH_TRY(resolve_color(draft, &inner, &paint, "color"));
        kith_draft_put(draft, &style, keys[i], paint);
    }
    kith_draft_put(draft, &draft->state, "style", style);
    return KITH_OK;
}

static kith_status check_texture(const kith_path *path, const kith_value *texture)
{
    if (!texture || texture->kind == KITH_VALUE_STRING) return KITH_OK;
    int64_t number;
    if (kith_value_whole(texture, &number) && number >= 0 && number <= INT32_MAX) return KITH_OK;
    return KITH_WRONG_TYPE(path, texture, "a texture's number or path");
}

static kith_status resolve_pictures(kith_draft *draft)
{
    kith_value sprite = kith_draft_part(&draft->state, "sprite");
    kith_path path = kith_path_key(draft->path, "sprite.texture");
    KITH_TRY(check_texture(&path, kith_optional(&sprite, "texture")));
    path = kith_path_key(draft->path, "sprite.tint");
    KITH_TRY(resolve_color(draft, &path, &sprite, "tint"));
    kith_draft_put(draft, &draft->state, "sprite", sprite);

    const kith_value *frames = kith_value_find(kith_value_find(&draft->state, "anim"), "frames");
    path = kith_path_key(draft->path, "anim.frames");
    for (int i = 0; kith_value_at(frames, i); i++)
        KITH_TRY(check_texture(&path, kith_value_at(frames, i)));
    return KITH_OK;
}

static bool kind_is(const kith_value *part, const char *kind)
{
    const kith_value *value = kith_value_find(part, "kind");
    return value && value->kind == KITH_VALUE_STRING && kith_streq(value->as.string, kind);
}

static kith_value pair(kith_draft *draft, const char *first, float x, const char *second, float y)
{
    kith_value map = kith_value_null();
    kith_draft_put(draft, &map, first, kith_value_f32(x));
    kith_draft_put(draft, &map, second, kith_value_f32(y));
    return map;
}

// A velocity or an acceleration may be a list, as a centre and a size may.
static kith_status resolve_motion(kith_draft *draft)
{
    static const char *const keys[][3] = {{"velocity", "vx", "vy"}, {"acceleration", "ax", "ay"}};
    kith_value motion = kith_draft_part(&draft->state, "kinematic");
    kith_path path = kith_path_key(draft->path, "kinematic");
    for (int i = 0; i < KITH_COUNT_OF(keys); i++) {
        const kith_value *list = kith_value_find(&motion, keys[i][0]);
        if (!list || list->kind != KITH_VALUE_LIST) continue;
        float parts[2];
        kith_path inner = kith_path_key(&path, keys[i][0]);
        KITH_TRY(kith_read_floats(&inner, list, &keys[i][1], 2, parts));
        kith_draft_put(draft, &motion, keys[i][0],
                       pair(draft, keys[i][1], parts[0], keys[i][2], parts[1]));
        kith_draft_put(draft, &draft->state, "kinematic", motion);
    }
    return KITH_OK;
}

// Fills in, from the transform, what the shape or the collider does not give.
static kith_status resolve_outline(kith_draft *draft, const char *key)
{
    kith_value part = kith_draft_part(&draft->state, key);
    if (part.kind != KITH_VALUE_MAP) return KITH_OK;
    bool collider = kith_streq(key, "collider");
    kith_value shape = kith_draft_part(&draft->state, "shape");
    kith_vec2 size = draft->size;
    kith_value defaults = kith_value_null();
    if (collider && !kith_optional(&part, "kind"))
        kith_draft_put(draft, &part, "kind", kith_value_string("rect"));
    if (collider && kind_is(&part, "rect"))
        kith_draft_put(draft, &defaults, "size", pair(draft, "width", size.x, "height", size.y));
    if (kind_is(&part, "circle"))
        kith_draft_put(draft, &defaults, "radius", kith_value_f32(fminf(size.x, size.y) / 2));
    for (int i = 0; kind_is(&part, "line") && i < 2; i++) {
        const char *end = i ? "b" : "a";
        if (kith_optional(&part, end)) continue;
        kith_draft_put(draft, &defaults, end,
                       collider && kith_optional(&shape, end)
                           ? kith_draft_part(&shape, end)
                           : pair(draft, "x", (i ? size.x : -size.x) / 2, "y", 0));
    }
    part = kith_draft_merge(draft, defaults, part, 0);
    kith_draft_put(draft, &draft->state, key, part);

    const kith_value *points = kith_optional(&part, "points");
    kith_path path = kith_path_key(draft->path, key);
    // With none at all, the points are still to come, and nothing is drawn or hit until they do.
    bool few = points && points->kind == KITH_VALUE_LIST && points->count > 0 && points->count < 3;
    if (kind_is(&part, "poly") && few)
        return KITH_FAIL_AT(&path, KITH_ERROR_VALUE, part.origin, "a poly needs 3 points or more");
    return KITH_OK;
}

static kith_status check_amounts(const kith_draft *draft)
{
    static const char *const amounts[][3] = {
        {"shape", "radius"},
        {"shape", "corner_radius"},
        {"shape", "dash", "length"},
        {"shape", "dash", "gap"},
        {"style", "stroke", "thickness"},
        {"kinematic", "max_speed"},
        {"collider", "radius"},
        {"collider", "size", "width"},
        {"collider", "size", "height"},
        {"anim", "fps"},
        {"text", "size"},
    };
    for (int i = 0; i < KITH_COUNT_OF(amounts); i++) {
        const kith_value *value = &draft->state;
        kith_path paths[4] = {*draft->path};
        int depth = 0;
        for (; depth < 3 && amounts[i][depth]; depth++) {
            value = kith_value_find(value, amounts[i][depth]);
            paths[depth + 1] = kith_path_key(&paths[depth], amounts[i][depth]);
        }
        if (value && kith_value_number(value, 0) < 0)
            return KITH_FAIL_AT(&paths[depth], KITH_ERROR_VALUE, value->origin,
                                "must not be negative");
    }
    return KITH_OK;
}

kith_status kith_resolve_draft(kith_draft *draft)
{
    // A key that is null, as an override may make it, is as if it were left out.
    for (int i = 0; i < kith_Arcade_behavior.field_count; i++) {
        const char *key = kith_Arcade_behavior.fields[i].name;
        if (kith_value_find(&draft->state, key) && !kith_optional(&draft->state, key))
            kith_draft_put(draft, &draft->state, key, kith_value_null());
    }
    KITH_TRY(resolve_tags(draft));
    KITH_TRY(resolve_names(draft));
    KITH_TRY(kith_resolve_transform(draft));
    KITH_TRY(resolve_motion(draft));
    KITH_TRY(resolve_style(draft));
    KITH_TRY(resolve_pictures(draft));
    KITH_TRY(resolve_outline(draft, "shape"));
    KITH_TRY(resolve_outline(draft, "collider"));
    KITH_TRY(check_amounts(draft));
    return draft->failed ? KITH_OUT_OF_MEMORY(draft->path->report) : KITH_OK;
}
