#include "data/replay/desync.h"

#include "core/base/text.h"

#include <kith/diff.h>

#include <stdio.h>

// An element that a list has gained is a difference, where a field that a map has gained may not
// be.
static bool is_new(const kith_difference *difference)
{
    size_t length = strlen(difference->field);
    if (difference->kind == KITH_DIFFERENCE_SECTION && kith_streq(difference->field, "gameVersion"))
        return true;
    return !difference->first && length > 0 && difference->field[length - 1] != ']' &&
           (difference->kind == KITH_DIFFERENCE_STATE ||
            difference->kind == KITH_DIFFERENCE_SECTION);
}

static bool keep_first(void *user, const kith_difference *difference)
{
    kith_diagnosis *diagnosis = user;
    if (diagnosis->only_expected && is_new(difference)) return true;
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
