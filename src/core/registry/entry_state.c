#include "core/registry/entry_state.h"

#include "core/reflect/validate.h"
#include "core/reflect/value_reader.h"
#include "core/registry/definition_mesh.h"
#include "core/registry/state_reader.h"

static kith_status check_debug_collider(const kith_path *path, kith_value *value)
{
    static const char *const keys[] = {"color", NULL};
    if (value->kind != KITH_VALUE_MAP) {
        bool drawn;
        KITH_TRY(kith_read_bool(path, value, &drawn));
        *value = kith_value_bool(drawn);
        return KITH_OK;
    }
    KITH_TRY(kith_expect_keys(path, value, keys));
    const kith_value *color = kith_optional(value, "color");
    kith_path inner = kith_path_key(path, "color");
    kith_color unused;
    return color ? kith_read_color(&inner, color, &unused) : KITH_OK;
}

// The entry's tags come before any in its `config`.
static kith_status read_tags(kith_arena *arena, const kith_path *parent, const kith_value *entry,
                             kith_value *merged)
{
    const kith_value *sources[] = {kith_optional(entry, "tags"),
                                   kith_optional(kith_optional(entry, "config"), "tags")};
    kith_converter converter = {.arena = arena};
    kith_path path = kith_path_key(parent, "tags");
    kith_str_list tags = {NULL, 0};
    for (int i = 0; i < KITH_COUNT_OF(sources); i++) {
        kith_str_list more;
        if (!sources[i]) continue;
        KITH_TRY(kith_decode(&converter, &path, &kith_type_str_list, sources[i], &more));
        KITH_TRY(kith_validate_tags(&path, more, sources[i]->origin));
        if (!kith_merge_tags(arena, tags, more, &tags)) return KITH_OUT_OF_MEMORY(path.report);
    }
    if (kith_encode(&converter, &kith_type_str_list, &tags, merged)) return KITH_OK;
    return KITH_OUT_OF_MEMORY(path.report);
}

kith_status kith_read_entry_state(kith_arena *arena, const kith_path *path, const kith_value *value,
                                  kith_value *state)
{
    kith_map_builder over = kith_map_begin(arena, 3);
    if (!over.members) return KITH_OUT_OF_MEMORY(path->report);
    const char *display_name = NULL;
    KITH_TRY(kith_optional_str(path, value, "displayName", &display_name));
    if (display_name) {
        kith_value *name = kith_map_add(&over, "displayName");
        *name = kith_value_string(display_name);
        name->origin = kith_value_find(value, "displayName")->origin;
    }
    if (kith_optional(value, "tags"))
        KITH_TRY(read_tags(arena, path, value, kith_map_add(&over, "tags")));
    if (kith_optional(value, "debugCollider")) {
        kith_path inner = kith_path_key(path, "debugCollider");
        kith_value *drawn = kith_map_add(&over, "debugCollider");
        *drawn = *kith_value_find(value, "debugCollider");
        KITH_TRY(check_debug_collider(&inner, drawn));
    }

    const kith_value none = kith_value_null();
    const kith_value *config = kith_optional(value, "config");
    kith_path inner = kith_path_key(path, "config");
    if (config) KITH_TRY(kith_expect_map(&inner, config));
    kith_value laid_over = kith_map_end(&over);
    if (kith_merge_maps(arena, config ? config : &none, &laid_over, state)) return KITH_OK;
    return KITH_OUT_OF_MEMORY(path->report);
}
