// Interest management: a hashed grid, rebuilt in each tick, whose cells are as wide as a view
// reaches.
#include "net/replication/server/server.h"

#include <stdlib.h>

// False without memory. What cannot be replicated for another reason is reported, and left out.
static bool describe(kith_server *server, const kith_archetype *archetype)
{
    kith_archetype_summary summary = kith_summarize_archetype(archetype);
    kith_archetype_info info = {
        .position_field = kith_composition_field(summary.composition, server->def.position_field)};
    if (info.position_field >= 0) {
        kith_kind kind = summary.composition->fields[info.position_field].type->kind;
        info.is_3d = kind == KITH_KIND_VEC3;
        if (kind != KITH_KIND_VEC2 && !info.is_3d) info.position_field = -1;
    }
    info.is_node_position =
        summary.entry->definition.node && info.position_field == KITH_FIELD_POSITION;
    return kith_shape_of(server->sim, &server->plan, archetype, &info.sent_class) !=
               KITH_ERROR_MEMORY &&
           KITH_PUSH(server->allocator, &server->interest.archetypes, info);
}

// The entity's position on the ground plane. A child uses its topmost replicated ancestor's, so
// that they enter and leave views together. False if there is no position.
static bool locate(const kith_server *server, kith_entity entity, const kith_archetype_info *info,
                   kith_vec2 *point)
{
    for (kith_entity parent; (parent = kith_stored_parent(server->sim, entity)) != KITH_NONE;) {
        const kith_archetype_info *above = kith_interest_in(server, parent);
        if (!above->sent_class && info->is_node_position) break;
        entity = parent;
        info = above;
    }
    if (info->position_field < 0) return false;
    const float *position = kith_get_field(server->sim, entity, info->position_field);
    kith_pose world;
    if (info->is_node_position && kith_world_pose(server->sim, entity, &world))
        *point = (kith_vec2){world.position.x, world.position.z};
    else
        *point = (kith_vec2){position[0], position[info->is_3d ? 2 : 1]};
    return true;
}

typedef struct archetype_scan {
    kith_server *server;
    const kith_archetype_info *info; // of the entities being added
} archetype_scan;

static bool add_entity(void *user, kith_entity entity)
{
    const archetype_scan *self = user;
    kith_server *server = self->server;
    kith_interest *interest = &server->interest;
    kith_located located = {entity, self->info->sent_class};
    kith_vec2 point;
    if (!locate(server, entity, self->info, &point))
        return KITH_PUSH(server->allocator, &interest->nowhere, located);
    return KITH_PUSH(server->allocator, &interest->located, located) &&
           kith_grid_add(&interest->grid, (kith_box2){point, point});
}

bool kith_locate_entities(kith_server *server)
{
    kith_sim *sim = server->sim;
    kith_interest *interest = &server->interest;
    for (const kith_archetype *added; (added = kith_archetype_at(sim, interest->archetypes.count));)
        if (!describe(server, added)) return false;
    interest->located.count = interest->nowhere.count = 0;
    interest->grid.allocator = server->allocator;
    kith_grid_clear(&interest->grid);
    for (int i = 0; i < interest->archetypes.count; i++)
        if (interest->archetypes.items[i].sent_class &&
            !kith_each_in_archetype(sim, kith_archetype_at(sim, i), add_entity,
                                    &(archetype_scan){server, &interest->archetypes.items[i]}))
            return false;
    return kith_grid_build(&interest->grid,
                           (double)server->def.view_radius + (double)server->def.view_margin);
}

static bool consider(kith_server *server, const kith_connection *connection,
                     const kith_located *located, float distance_squared)
{
    const kith_server_def *def = &server->def;
    if (located->entity == connection->info.entity) return true;
    if (def->sees && !def->sees(def->user, &connection->info, located->entity)) return true;
    kith_candidate candidate = {located->entity, &located->sent_class->forms[0], distance_squared};
    return KITH_PUSH(server->allocator, &server->interest.candidates, candidate);
}

typedef struct viewer {
    kith_server *server;
    const kith_connection *connection;
    kith_vec2 eye;
} viewer;

// An entity enters a view within the radius, and leaves it beyond the margin.
static bool consider_near(void *user, int item)
{
    const viewer *self = user;
    const kith_interest *interest = &self->server->interest;
    const kith_located *located = &interest->located.items[item];
    float x = interest->grid.boxes.items[item].low.x - self->eye.x;
    float y = interest->grid.boxes.items[item].low.y - self->eye.y;
    float squared = x * x + y * y;
    float radius = self->server->def.view_radius;
    float reach = radius + self->server->def.view_margin;
    if (!(squared <= reach * reach) ||
        (squared > radius * radius && !kith_find_seen(&self->connection->view, located->entity)))
        return true;
    return consider(self->server, self->connection, located, squared);
}

static bool gather_around(kith_server *server, const kith_connection *connection)
{
    kith_interest *interest = &server->interest;
    kith_entity own = connection->info.entity;
    if (!kith_alive(server->sim, own)) return true;
    const kith_sent_class *sent_class = kith_interest_in(server, own)->sent_class;
    if (sent_class && !KITH_PUSH(server->allocator, &interest->candidates,
                                 (kith_candidate){own, &sent_class->forms[1], 0}))
        return false;
    viewer self = {.server = server, .connection = connection};
    if (!locate(server, own, kith_interest_in(server, own), &self.eye)) return true;
    float reach = server->def.view_radius + server->def.view_margin;
    kith_box2 box = {{self.eye.x - reach, self.eye.y - reach},
                     {self.eye.x + reach, self.eye.y + reach}};
    return kith_grid_query(&interest->grid, box, consider_near, &self);
}

static int compare_candidates(const void *a, const void *b)
{
    kith_entity left = ((const kith_candidate *)a)->entity;
    kith_entity right = ((const kith_candidate *)b)->entity;
    return (left > right) - (left < right);
}

const kith_candidate *kith_find_candidate(const kith_server *server, kith_entity entity)
{
    const kith_interest *interest = &server->interest;
    if (interest->candidates.count == 0) return NULL;
    return bsearch(&(kith_candidate){.entity = entity}, interest->candidates.items,
                   (size_t)interest->candidates.count, sizeof(kith_candidate), compare_candidates);
}

// Most views are short enough that sorting by insertion beats qsort's calls.
static void sort_candidates(kith_candidate *items, int count)
{
    enum { SHORT_VIEW = 96 };
    if (count > SHORT_VIEW) {
        qsort(items, (size_t)count, sizeof *items, compare_candidates);
        return;
    }
    for (int i = 1; i < count; i++) {
        kith_candidate next = items[i];
        int place = i;
        for (; place > 0 && items[place - 1].entity > next.entity; place--)
            items[place] = items[place - 1];
        items[place] = next;
    }
}

bool kith_gather_candidates(kith_server *server, const kith_connection *connection)
{
    kith_interest *interest = &server->interest;
    interest->candidates.count = 0;
    for (int i = 0; i < interest->nowhere.count; i++)
        if (!consider(server, connection, &interest->nowhere.items[i], 0)) return false;
    if (!gather_around(server, connection)) return false;
    sort_candidates(interest->candidates.items, interest->candidates.count);
    return true;
}

void kith_free_interest(kith_server *server)
{
    kith_free(server->allocator, server->interest.archetypes.items);
    kith_free(server->allocator, server->interest.located.items);
    kith_free(server->allocator, server->interest.nowhere.items);
    kith_grid_free(&server->interest.grid);
    kith_free(server->allocator, server->interest.candidates.items);
}
