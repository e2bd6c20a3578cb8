// Forward references: fields that name entities which have not been spawned yet.
#include "core/reflect/located_value.h"
#include "core/sim/field.h"
#include "core/sim/spawn.h"

struct kith_link {
    struct kith_link *next;
    kith_entity entity;
    const char *field;
    kith_value value;
};

static bool is_unspawned(const kith_sim *sim, const char *id)
{
    return !kith_id_used(&sim->storage, &sim->storage.live.ids, id);
}

static kith_status resolve_if_spawned(void *user, const kith_path *path, const char *id,
                                      const kith_origin *origin, kith_entity *entity)
{
    kith_sim *sim = user;
    *entity = KITH_NONE;
    return is_unspawned(sim, id)
               ? KITH_OK
               : kith_store_resolve(&sim->storage, &sim->storage.live, path, id, origin, entity);
}

static kith_status resolve_later(void *user, const kith_path *path, const char *id,
                                 const kith_origin *origin, kith_entity *entity)
{
    (void)user, (void)path, (void)id, (void)origin;
    *entity = KITH_NONE;
    return KITH_OK;
}

typedef struct unspawned_search {
    const kith_sim *sim;
    bool names_only;
    bool found;
} unspawned_search;

static kith_status note_unspawned(void *user, const kith_path *path, const char *id,
                                  const kith_origin *origin, kith_entity *entity)
{
    (void)path, (void)origin;
    unspawned_search *search = user;
    search->found |= search->names_only || is_unspawned(search->sim, id);
    *entity = KITH_NONE;
    return KITH_OK;
}

// A value that does not decode is left for the spawn to refuse.
static kith_status names_unspawned(kith_sim *sim, const kith_links *links, const kith_type *type,
                                   const kith_value *value, bool *found)
{
    unspawned_search search = {sim, links->names_only, false};
    kith_converter converter = {
        .arena = sim->env.scratch, .resolve = note_unspawned, .user = &search};
    kith_path quiet = kith_path_root(NULL, NULL, NULL);
    void *cell = kith_arena_allocate(sim->env.scratch, type->size);
    kith_status status =
        cell ? kith_decode(&converter, &quiet, type, value, cell) : KITH_ERROR_MEMORY;
    *found = status == KITH_OK && search.found;
    return status == KITH_ERROR_MEMORY ? KITH_OUT_OF_MEMORY(&sim->env.report) : KITH_OK;
}

kith_status kith_defer_links(kith_sim *sim, kith_links *links, const kith_composition *composition,
                             const kith_value *state, kith_converter *converter,
                             struct kith_link **waiting)
{
    converter->resolve = links->names_only ? resolve_later : resolve_if_spawned;
    for (int i = 0; state->kind == KITH_VALUE_MAP && i < state->count; i++) {
        const kith_member *member = &state->as.members[i];
        int number = kith_composition_field(composition, member->key);
        if (number < 0) continue;
        const kith_composed_field *field = &composition->fields[number];
        bool found = false;
        if (kith_type_traits(field->type) & KITH_HOLDS_ENTITIES)
            KITH_TRY(names_unspawned(sim, links, field->type, &member->value, &found));
        if (!found) continue;

        if (!links->arena) links->arena = kith_arena_create(&sim->env.allocator);
        struct kith_link *link = links->arena ? KITH_NEW(links->arena, struct kith_link, 1) : NULL;
        if (link) *link = (struct kith_link){.field = field->name, .value = member->value};
        if (!link || !kith_own_located(links->arena, &link->value))
            return KITH_OUT_OF_MEMORY(&sim->env.report);
        *waiting = link;
        waiting = &link->next;
    }
    return KITH_OK;
}

void kith_keep_links(kith_links *links, struct kith_link *waiting, kith_entity entity)
{
    *(links->first ? &links->last->next : &links->first) = waiting;
    for (; waiting; waiting = waiting->next) {
        waiting->entity = entity;
        links->last = waiting;
    }
}

typedef struct link_search {
    kith_sim *sim;
    const kith_links *links;
    kith_entity from;
} link_search;

static kith_status resolve_at_last(void *user, const kith_path *path, const char *id,
                                   const kith_origin *origin, kith_entity *entity)
{
    const link_search *search = user;
    const kith_links *links = search->links;
    kith_storage *storage = &search->sim->storage;
    const kith_entity unanswered = UINT64_MAX;
    *entity = unanswered;
    if (links->find && (links->names_only || is_unspawned(search->sim, id)))
        KITH_TRY(links->find(links->user, search->from, path, id, origin, entity));
    return *entity != unanswered
               ? KITH_OK
               : kith_store_resolve(storage, &storage->live, path, id, origin, entity);
}

kith_status kith_write_linked(kith_sim *sim, const kith_links *links, kith_location location,
                              int column, const kith_value *value)
{
    link_search search = {sim, links, kith_store_handle(&sim->storage.live, location.slot)};
    kith_converter converter = {sim->env.scratch, resolve_at_last, NULL, &search};
    return kith_write_converted(sim, location, column, &converter, value);
}

static kith_status write_link(kith_sim *sim, const kith_links *links, const struct kith_link *link)
{
    // A `create` hook may have despawned the entity, or detached the field's behavior.
    if (!kith_alive(sim, link->entity)) return KITH_OK;
    kith_location location = kith_locate(sim, link->entity);
    int column = kith_archetype_column(location.archetype, link->field);
    if (column < 0) return KITH_OK;
    const kith_origin *outer = kith_push_origin(&sim->env.report, link->value.origin);
    kith_status status = kith_write_linked(sim, links, location, column, &link->value);
    kith_pop_origin(&sim->env.report, outer);
    return status;
}

kith_status kith_finish_links(kith_sim *sim, kith_links *links, kith_status status)
{
    bool going = kith_keep_going(&sim->env.report, &status, status);
    for (const struct kith_link *link = links->first; going && link; link = link->next)
        going = kith_keep_going(&sim->env.report, &status, write_link(sim, links, link));
    kith_arena_destroy(links->arena);
    *links = (kith_links){0};
    return status;
}
