// Sizes and positions that are relative to the viewport.
#include "arcade/draft.h"

#include "core/base/text.h"
#include "core/reflect/types.h"
#include "core/reflect/value_reader.h"

// Of the keys, the one that was written last; -1 for none.
static int latest_key(const kith_value *map, const char *const *keys, int count)
{
    for (int i = map->count; i-- > 0;) {
        int found = kith_str_list_find((kith_str_list){keys, count}, map->as.members[i].key);
        if (found >= 0 && map->as.members[i].value.kind != KITH_VALUE_NULL) return found;
    }
    return -1;
}

// `span` is what a relative value is a part of. `axis` is negative where anchors have no meaning.
static kith_status read_measure(const kith_path *path, const kith_value *value, float span,
                                int axis, float *result)
{
    enum { VALUE, RELATIVE, ANCHOR };
    static const char *const ways[] = {"value", "relative", "anchor"};
    static const char *const anchors[2][4] = {{"left", "center", "middle", "right"},
                                              {"top", "center", "middle", "bottom"}};
    if (value->kind != KITH_VALUE_MAP) return kith_read_f32(path, value, result);
    const char *const keys[] = {"value", "relative", "offset", axis < 0 ? NULL : "anchor", NULL};
    KITH_TRY(kith_expect_keys(path, value, keys));
    float offset = 0;
    float amount = 0;
    KITH_TRY(kith_optional_f32(path, value, "offset", &offset));
    int way = latest_key(value, ways, 3);
    if (way == ANCHOR && axis >= 0) {
        kith_path inner = kith_path_key(path, "anchor");
        int anchor;
        KITH_TRY(
            kith_read_choice(&inner, kith_value_find(value, "anchor"), anchors[axis], 4, &anchor));
        *result = anchor == 0 ? offset : anchor == 3 ? span - offset : span / 2 + offset;
        return KITH_OK;
    }
    if (way >= 0) KITH_TRY(kith_optional_f32(path, value, ways[way], &amount));
    *result = (way == RELATIVE ? span * amount : amount) + offset;
    return KITH_OK;
}

// The part of a pair, which may be a map or a list, for an axis; null if it is left out.
static kith_status find_axis(const kith_path *path, const kith_value *pair, const char *const *keys,
                             int axis, const kith_value **part)
{
    *part = NULL;
    if (!pair) return KITH_OK;
    bool list = pair->kind == KITH_VALUE_LIST && pair->count == 2;
    if (!list) KITH_TRY(kith_expect_key_list(path, pair, (kith_str_list){keys, 2}));
    *part = list ? kith_value_at(pair, axis) : kith_optional(pair, keys[axis]);
    return KITH_OK;
}

static const char *const size_keys[] = {"width", "height"};

static kith_status read_size(const kith_path *parent, const kith_value *size, int axis,
                             float viewport, float *result)
{
    kith_path path = kith_path_key(parent, "size");
    kith_path inner = kith_path_key(&path, size_keys[axis]);
    const kith_value *part = size;
    *result = 0;
    if (!kith_value_find(size, "relative"))
        KITH_TRY(find_axis(&path, size, size_keys, axis, &part));
    if (!part) return KITH_OK;
    KITH_TRY(read_measure(&inner, part, viewport, -1, result));
    if (*result >= 0) return KITH_OK;
    return KITH_FAIL_AT(&inner, KITH_ERROR_VALUE, part->origin, "must not be negative");
}

static kith_status read_centre(const kith_path *parent, const kith_value *transform, int axis,
                               float viewport, float size, float *result)
{
    *result = 0;
    for (int placed = 0; placed < 2; placed++) {
        const char *key = placed ? "position" : "center";
        kith_path path = kith_path_key(parent, key);
        kith_path inner = kith_path_key(&path, kith_axis_names[axis]);
        const kith_value *part;
        KITH_TRY(find_axis(&path, kith_optional(transform, key), kith_axis_names, axis, &part));
        if (!part) continue;
        KITH_TRY(placed ? read_measure(&inner, part, viewport - size, axis, result)
                        : kith_read_f32(&inner, part, result));
        if (placed) *result += size / 2;
    }
    return KITH_OK;
}

kith_status kith_resolve_transform(kith_draft *draft)
{
    static const char *const keys[] = {"center", "size", "rotation_deg", "position", NULL};
    kith_value transform = kith_draft_part(&draft->state, "transform");
    kith_path path = kith_path_key(draft->path, "transform");
    if (transform.kind != KITH_VALUE_NULL) KITH_TRY(kith_expect_keys(&path, &transform, keys));

    kith_value sizes = kith_value_null();
    kith_value centres = kith_value_null();
    for (int axis = 0; axis < 2; axis++) {
        float viewport = axis ? draft->viewport.y : draft->viewport.x;
        float *size = axis ? &draft->size.y : &draft->size.x;
        float centre;
        KITH_TRY(read_size(&path, kith_optional(&transform, "size"), axis, viewport, size));
        KITH_TRY(read_centre(&path, &transform, axis, viewport, *size, &centre));
        centre += axis ? draft->shift.y : draft->shift.x;
        kith_draft_put(draft, &sizes, size_keys[axis], kith_value_f32(*size));
        kith_draft_put(draft, &centres, kith_axis_names[axis], kith_value_f32(centre));
    }
    kith_draft_put(draft, &transform, "position", kith_value_null());
    kith_draft_put(draft, &transform, "size", sizes);
    kith_draft_put(draft, &transform, "center", centres);
    kith_draft_put(draft, &draft->state, "transform", transform);
    return KITH_OK;
}
