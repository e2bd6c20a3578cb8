#include "host/pitfalls.h"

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
