#include "host/pitfalls.h"

#include "arcade/arcade.h"
#include "core/base/text.h"
#include "core/registry/inheritance.h"
#include "core/sim/plugin.h"

#include <kith/animation.h>
#include <kith/query.h>
#if WITH_PHYSICS
#include <kith/physics.h>
#endif

static bool has_part(const kith_entry *entry, const kith_behavior *behavior)
{
    for (int i = 0; i < entry->composition.part_count; i++)
        if (kith_descends_from(entry->composition.parts[i], behavior)) return true;
    return false;
}

static void warn_of_sharing(kith_sim *sim, const kith_entry *entry, const kith_behavior *part)
{
    static const char *const everyday_names[] = {"speed", "time", "loop"};
    if (kith_descends_from(part, &kith_Animator_behavior)) return;
    for (int i = 0; i < KITH_COUNT_OF(everyday_names); i++) {
        const kith_field *own = kith_inherited_field(part, everyday_names[i]);
        const kith_field *shared = kith_inherited_field(&kith_Animator_behavior, everyday_names[i]);
        if (own && !kith_cell_equal(own->type, own->initial, shared->initial))
            kith_warn(kith_sim_report(sim), KITH_ERROR_COMPOSITION, entry->written.origin,
                      "%s: the \"%s\" of %s is also its Animator's, so it changes how clips play; "
                      "rename it, or give it the Animator's default if that is meant",
                      entry->key, own->name, part->name);
    }
}

void kith_warn_of_shared_fields(kith_sim *sim)
{
    const kith_registry *registry = kith_registry_of(sim);
    for (int i = 0; i < registry->entries.count; i++) {
        const kith_entry *entry = registry->entries.items[i];
        if (!has_part(entry, &kith_Animator_behavior)) continue;
        for (int j = 0; j < entry->composition.part_count; j++)
            warn_of_sharing(sim, entry, entry->composition.parts[j]);
    }
}

// Arcade only holds the data. Any other behavior that has the field may be what acts on it.
static bool is_unused(const kith_composition *composition, const char *field)
{
    for (int i = 0; i < composition->part_count; i++)
        if (composition->parts[i] != &kith_Arcade_behavior &&
            kith_inherited_field(composition->parts[i], field))
            return false;
    return true;
}

static void warn_of_system(kith_sim *sim, const char *need, const char *system)
{
    const kith_arcade_scene *scene = kith_arcade_of(sim)->scene;
    const kith_value *systems = kith_value_find(&scene->data, "systems");
    if (kith_first_warning(sim, kith_hash_text(need, 0)))
        kith_warn(kith_sim_report(sim), KITH_ERROR_MISSING,
                  (systems ? systems : &scene->data)->origin,
                  "a 2D entity %s, but \"%s\" is not among the systems", need, system);
}

static void warn_if_inert(kith_sim *sim, kith_entity entity, kith_ArcadeView view)
{
    const kith_composition *composition = kith_composition_of(sim, entity);
    kith_Velocity2D velocity = kith_Arcade_kinematic(view).velocity;
    if ((velocity.vx != 0 || velocity.vy != 0) && is_unused(composition, "kinematic"))
        warn_of_system(sim, "has a velocity", "movement");
    if (kith_Arcade_life(view).ttl >= 0 && is_unused(composition, "life"))
        warn_of_system(sim, "has a ttl", "life");
    if (kith_Arcade_anim(view).frames.count > 1 && is_unused(composition, "anim"))
        warn_of_system(sim, "has frames", "animation");
    for (int i = 0; i < composition->part_count; i++)
        if (kith_inherited_handler(composition->parts[i], &kith_collided_type) &&
            !kith_arcade_runs(kith_arcade_of(sim), KITH_ARCADE_COLLISION))
            warn_of_system(sim, "handles collided", "collision");
}

void kith_warn_of_missing_systems(kith_sim *sim)
{
    kith_ArcadeView view;
    if (!kith_arcade_of(sim)->scene->path) return;
    KITH_EACH_ARCADE (sim, entity)
        if (kith_Arcade_of(sim, entity, &view)) warn_if_inert(sim, entity, view);
}

#if WITH_PHYSICS

static void warn_if_deaf(kith_sim *sim, const kith_entry *entry)
{
    if (has_part(entry, &kith_Body_behavior) || has_part(entry, &kith_Character_behavior)) return;
    for (int i = 0; i < entry->composition.part_count; i++)
        if (kith_inherited_handler(entry->composition.parts[i], &kith_trigger_entered_type))
            kith_warn(kith_sim_report(sim), KITH_ERROR_COMPOSITION, entry->written.origin,
                      "%s: %s handles trigger_entered, but the class has no Body or Character",
                      entry->key, entry->composition.parts[i]->name);
}

static void warn_if_falling(kith_sim *sim, kith_entity entity)
{
    kith_BodyView body;
    if (kith_Body_of(sim, entity, &body) && kith_Body_trigger(body) && kith_Body_mass(body) > 0 &&
        kith_Body_gravityScale(body) != 0)
        kith_warn(kith_sim_report(sim), KITH_ERROR_VALUE,
                  kith_entry_of(sim, entity)->written.origin,
                  "%s: a trigger that has a mass falls through floors; give it \"mass: 0\" to stay "
                  "in its place",
                  kith_entity_name(sim, entity));
}

void kith_warn_of_idle_triggers(kith_sim *sim)
{
    const kith_registry *registry = kith_registry_of(sim);
    for (int i = 0; i < registry->entries.count; i++) warn_if_deaf(sim, registry->entries.items[i]);
    for (kith_entity at = kith_first(sim, NULL); at; at = kith_next(sim, NULL, at))
        warn_if_falling(sim, at);
}

#else

void kith_warn_of_idle_triggers(kith_sim *sim)
{
    (void)sim;
}

#endif
