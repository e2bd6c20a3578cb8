// Spawns an entity together with its class's children. All are added and linked before any hook
// runs, so that hooks see the whole, and a failure can be taken back without trace.
#include "core/registry/children.h"
#include "core/sim/lifecycle.h"
#include "core/sim/spawn.h"

typedef struct member {
    kith_entity entity;
    int parent; // -1 for the root
    // Where its own class has children: in `listed`, the members that those became.
    int first_listed;
} member;

typedef struct prefab {
    kith_sim *sim;
    KITH_ARRAY(member) members; // each before its children, and so in insertion order
    KITH_ARRAY(int) listed;
    int depth; // of the prefab whose children are being added
} prefab;

// The prefab, perhaps nested in another, among whose children a name is looked up.
typedef struct scope {
    const prefab *whole;
    int root;
} scope;

static kith_status find_member(void *user, kith_entity from, const kith_path *path,
                               const char *name, const kith_origin *origin, kith_entity *entity)
{
    (void)from;
    const scope *within = user;
    const prefab *whole = within->whole;
    const member *root = &whole->members.items[within->root];
    int child;
    KITH_TRY(kith_find_prefab_child(kith_entry_of(whole->sim, root->entity), path, name, origin,
                                    &child));
    *entity = child < 0
                  ? root->entity
                  : whole->members.items[whole->listed.items[root->first_listed + child]].entity;
    return KITH_OK;
}

static kith_status add_member(prefab *self, const kith_spawn_request *request, int parent)
{
    kith_sim *sim = self->sim;
    if (self->members.count == KITH_MAX_PREFAB_ENTITIES)
        return KITH_FAIL(&sim->env.report, KITH_ERROR_LIMIT, NULL,
                         "%s: its children pass the limit of %d entities in one spawn",
                         kith_entity_name(sim, self->members.items[0].entity),
                         KITH_MAX_PREFAB_ENTITIES);
    if (!KITH_RESERVE(&sim->env.allocator, &self->members, self->members.count + 1))
        return KITH_OUT_OF_MEMORY(&sim->env.report);
    kith_entity entity;
    KITH_TRY(kith_add_requested_entity(sim, request, &entity));
    self->members.items[self->members.count++] = (member){entity, parent, 0};
    sim->nodes.added(sim->nodes_user, entity);
    return KITH_OK;
}

// The class's defaults may name its children, in each field that the spawn leaves alone.
static kith_status link_defaults(kith_sim *sim, kith_entity entity,
                                 const kith_spawn_request *request, kith_links *links)
{
    const kith_composition *composition = &request->archetype->composition;
    const kith_value *defaults = &request->archetype->entry->definition.default_state;
    for (int i = 0; i < defaults->count; i++) {
        const kith_member *written = &defaults->as.members[i];
        int field = kith_composition_field(composition, written->key);
        if (field < 0 || kith_value_find(request->state, written->key) ||
            (request->values && request->values[field]))
            continue;
        kith_value state = kith_value_map(written, 1);
        struct kith_link *waiting = NULL;
        KITH_TRY(kith_defer_links(sim, links, composition, &state, &(kith_converter){0}, &waiting));
        if (waiting) kith_keep_links(links, waiting, entity);
    }
    return KITH_OK;
}

static kith_status add_tree(prefab *self, const kith_spawn_request *request, int parent);

static kith_status add_child(prefab *self, const kith_entry *owner, const kith_child *child,
                             int parent, kith_links *links)
{
    kith_sim *sim = self->sim;
    kith_path root = kith_path_root(&sim->env.report, owner->key, NULL);
    kith_path path = kith_path_key(&root, "children");
    kith_spawn_request request = {
        .state = &child->state, .links = links, .parent = self->members.items[parent].entity};
    const kith_entry *entry;
    KITH_TRY(kith_require_child_class(sim->storage.registry, &path, child, &entry));
    KITH_TRY(kith_entry_archetype(&sim->storage, entry, &request.archetype));
    if (self->depth == KITH_MAX_PREFAB_DEPTH) return kith_refuse_prefab_depth(&path, child);
    const kith_origin *outer = kith_push_origin(&sim->env.report, child->origin);
    self->depth++;
    kith_status status = add_tree(self, &request, parent);
    self->depth--;
    kith_pop_origin(&sim->env.report, outer);
    return status;
}

static kith_status add_tree(prefab *self, const kith_spawn_request *request, int parent)
{
    kith_sim *sim = self->sim;
    const kith_entry *entry = request->archetype->entry;
    int root = self->members.count, first = self->listed.count;
    KITH_TRY(add_member(self, request, parent));
    if (entry->child_count == 0) return KITH_OK;
    if (!KITH_RESERVE(&sim->env.allocator, &self->listed, first + entry->child_count))
        return KITH_OUT_OF_MEMORY(&sim->env.report);
    self->listed.count += entry->child_count;
    self->members.items[root].first_listed = first;

    kith_links links = {.find = find_member, .user = &(scope){self, root}, .names_only = true};
    kith_status status = link_defaults(sim, self->members.items[root].entity, request, &links);
    for (int i = 0; status == KITH_OK && i < entry->child_count; i++) {
        const kith_child *child = &entry->children[i];
        self->listed.items[first + i] = self->members.count;
        status =
            add_child(self, entry, child,
                      child->parent < 0 ? root : self->listed.items[first + child->parent], &links);
    }
    if (status == KITH_OK) return kith_finish_links(sim, &links, status);
    kith_arena_destroy(links.arena);
    return status;
}

static void remove_added(const prefab *self)
{
    for (int i = self->members.count; i-- > 0;) {
        self->sim->nodes.removed(self->sim->nodes_user, self->members.items[i].entity);
        kith_remove_bare_entity(self->sim, self->members.items[i].entity);
    }
}

// Children are created before their parent, whose `create` can then rely on them.
static void run_hooks(const prefab *self)
{
    const member *members = self->members.items;
    for (int i = 0; i < self->members.count; i++) kith_make_ready(self->sim, members[i].entity);
    for (int i = 0; i < self->members.count; i++) {
        int open = i + 1 < self->members.count ? members[i + 1].parent : -1;
        for (int done = i; done != open; done = members[done].parent)
            if (kith_alive(self->sim, members[done].entity))
                kith_create_entity(self->sim, members[done].entity);
    }
}

kith_status kith_spawn_prefab(kith_sim *sim, const kith_spawn_request *request, kith_entity *entity)
{
    KITH_TRY(kith_check_may_change(sim, "spawning"));
    kith_ids_mark mark = kith_ids_get_mark(&sim->storage.live.ids);
    prefab self = {.sim = sim};
    kith_enter_hooks(sim);
    kith_status status = add_tree(&self, request, -1);
    if (status == KITH_OK) {
        *entity = self.members.items[0].entity;
        run_hooks(&self);
    } else {
        remove_added(&self);
        kith_ids_undo(&sim->storage, &sim->storage.live.ids, &mark);
    }
    kith_leave_hooks(sim);
    kith_free(&sim->env.allocator, self.members.items);
    kith_free(&sim->env.allocator, self.listed.items);
    return status;
}
