#include "core/rig.h"

void note_hook(kith_sim *sim, kith_entity entity, const char *what);

void note_hook(kith_sim *sim, kith_entity entity, const char *what)
{
    kith_id id = kith_entity_id(sim, entity);
    const char *number = strchr(id.text, '-');
    trace(sim, "%s%s", what, number ? number + 1 : "");
}
