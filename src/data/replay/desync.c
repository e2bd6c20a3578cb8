#include "data/replay/desync.h"

#include <stdio.h>

static bool keep_first(void *user, const kith_difference *difference)
{
    kith_diagnosis *diagnosis = user;
    if (diagnosis->ignores && diagnosis->ignores(diagnosis->user, difference)) return true;
    kith_desync *desync = &diagnosis->desync;
    (void)snprintf(desync->id, sizeof desync->id, "%s", difference->id ? difference->id : "");
    (void)snprintf(desync->field, sizeof desync->field, "%s", difference->field);
    (void)snprintf(diagnosis->text, sizeof diagnosis->text, "%s", difference->text);
    return false;
}

kith_status kith_diagnose(kith_sim *sim, const kith_value *expected, const kith_value *found,
                          kith_diagnosis *diagnosis)
{
    return kith_diff(kith_sim_allocator(sim), expected, found, keep_first, diagnosis,
                     kith_sim_report(sim));
}
