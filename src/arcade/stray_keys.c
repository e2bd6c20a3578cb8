// An entity's data may have keys of the game's own, so one that is misplaced or misspelt would be
// kept in silence. The spawn itself warns of those that are near a field's name.
#include "arcade/draft.h"

#include "core/base/text.h"

static const char *advise(const char *key, kith_suggestion *suggestion)
{
    static const char *const misplaced[][2] = {
        {"config", "; a 2D entity's fields go beside its other keys"},
        {"position", "; it belongs under transform"},
        {"center", "; it belongs under transform"},
        {"velocity", "; it belongs under kinematic"},
        {"template", " here; only an entry of entities or of a layout takes one"},
        {"grid", " here; only an entry of entities or of a layout takes one"},
    };
    static const char *const unstored[] = {"entity", "behaviors", "template", "grid"};
    for (int i = 0; i < KITH_COUNT_OF(misplaced); i++)
        if (kith_streq(key, misplaced[i][0])) return misplaced[i][1];
    for (int i = 0; i < KITH_COUNT_OF(unstored); i++) kith_suggest(suggestion, unstored[i]);
    return kith_suggestion_text(suggestion);
}

void kith_warn_of_stray_keys(kith_sim *sim, const kith_draft *draft,
                             const kith_archetype *archetype)
{
    const kith_composition *composition = kith_summarize_archetype(archetype).composition;
    for (int i = 0; i < draft->state.count; i++) {
        const kith_member *member = &draft->state.as.members[i];
        if (!member->origin || kith_composition_field(composition, member->key) >= 0) continue;
        kith_suggestion suggestion = {.written = member->key};
        const char *advice = advise(member->key, &suggestion);
        if (*advice &&
            kith_first_warning(sim, kith_hash_text(member->key, (uint64_t)member->origin->line)))
            KITH_WARN_AT(draft->path, KITH_ERROR_UNKNOWN, member->origin, "\"%s\" does nothing%s",
                         member->key, advice);
    }
}
