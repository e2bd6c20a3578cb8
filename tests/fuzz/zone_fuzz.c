// The goblins game's zones and figures.
#include "target.h"

#include "common/zone.h"

static const Figures *shipped;

void make_seeds(void)
{
    static kith_arena *arena;
    kith_error error;
    arena = kith_arena_create(NULL);
    shipped = read_figures(arena, "figures.yaml", (const char *)shipped_figures, &error);
    add_seed_file("tests/samples/format-1.zone.json");
    add_seed_file("games/goblins/data/figures.yaml");
}

// What is accepted can be walked in, and is written so that it reads back the same.
static bool try_zone(const char *text)
{
    kith_error error;
    zone *land = read_zone(shipped, "zone.json", text, &error);
    if (!land) return false;
    sweep_zone(land, push_out(land, (kith_vec3){9, 0, -32}, 0.4F, 1.8F, 0.3F),
               (kith_vec3){-30, 1, -30}, 0.1F);
    char *written = zone_text(land, false);
    zone *again = read_zone(shipped, "zone.json", written, &error);
    if (!again) fail_msg("%s", error.message);
    for (int i = 0; again && i < land->count; i++)
        assert_true(same_object(&land->objects[i], &again->objects[i]));
    free(written);
    free_zone(land);
    free_zone(again);
    return true;
}

bool try_input(const uint8_t *bytes, size_t size)
{
    char *text = need(strndup(size ? (const char *)bytes : "", size));
    kith_arena *arena = kith_arena_create(NULL);
    kith_error error;
    bool good =
        *text == '#' ? read_figures(arena, "figures.yaml", text, &error) != NULL : try_zone(text);
    kith_arena_destroy(arena);
    free(text);
    return good;
}
