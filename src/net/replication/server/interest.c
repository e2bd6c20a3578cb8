// Who is near whom: a hashed grid, rebuilt in each tick, whose cells are as wide as a view reaches.
#include "net/replication/server/server.h"

#include "core/sim/field.h"

#include <math.h>
#include <stdlib.h>

#define FARTHEST_CELL 1e9

static kith_archetype_info facts_of(const kith_server *server, const kith_archetype *archetype)
{
    kith_archetype_info facts = {NULL,
                                 kith_archetype_column(archetype, server->def.position_field)};
    if (facts.position_column >= 0) {
        kith_kind kind = archetype->columns[facts.position_column].type->kind;
        if (kind != KITH_KIND_VEC2 && kind != KITH_KIND_VEC3) facts.position_column = -1;
    }
    for (int i = 0; i < server->plan.class_count; i++)
        if (server->plan.classes[i].forms[0].entry == archetype->entry)
            facts.sent_class = &server->plan.classes[i];
    return facts;
}

static int32_t cell_of(const kith_server *server, float coordinate)
{
    double width = (double)server->def.view_radius + (double)server->def.view_margin;
    double cell = floor((double)coordinate / width);
    return (int32_t)(fabs(cell) < FARTHEST_CELL ? cell : copysign(FARTHEST_CELL, cell));
}

// False if the entity has no position.
static bool locate(const kith_server *server, kith_location place, kith_located *located)
{
    kith_sim *sim = server->sim;
    while (place.archetype->node) {
        kith_entity parent =
            *(const kith_entity *)kith_location_cell(sim, place, KITH_COLUMN_PARENT);
        if (parent == KITH_NONE || !kith_store_slot(&sim->store, parent)) break;
        place = kith_locate_slot(sim, kith_slot_number(parent));
    }
    int column = server->interest.archetypes.items[place.archetype->number].position_column;
    if (column < 0) return false;
    const float *position = kith_read_field(sim, place, column);
    located->x = position[0];
    located->y = position[place.archetype->columns[column].type->kind == KITH_KIND_VEC3 ? 2 : 1];
    located->cell_x = cell_of(server, located->x);
    located->cell_y = cell_of(server, located->y);
    return true;
}

static int *bucket_of(const kith_interest *interest, int32_t cell_x, int32_t cell_y)
{
    uint32_t hash = (uint32_t)cell_x * 0x9e3779b1U + (uint32_t)cell_y * 0x85ebca77U;
    return &interest->buckets.items[(hash ^ hash >> 15) & (uint32_t)(interest->buckets.count - 1)];
}

static void locate_archetype(kith_server *server, kith_archetype *archetype)
{
    kith_interest *interest = &server->interest;
    int rows = kith_live_table(server->sim, archetype)->used.count;
    for (uint32_t row = 0; row < (uint32_t)rows; row++) {
        kith_location place = {archetype, row, archetype->owners[row] & KITH_NUMBER_MASK};
        if (kith_location_dead(place)) continue;
        kith_located *located = &interest->located.items[interest->located.count];
        *located = (kith_located){
            .entity = kith_store_handle(&server->sim->store, place.slot),
            .sent_class = interest->archetypes.items[archetype->number].sent_class,
        };
        int *first = locate(server, place, located)
                         ? bucket_of(interest, located->cell_x, located->cell_y)
                         : &interest->first_nowhere;
        located->next = *first;
        *first = interest->located.count++;
    }
}

bool kith_locate_entities(kith_server *server)
{
    kith_sim *sim = server->sim;
    kith_interest *interest = &server->interest;
    while (interest->archetypes.count < sim->archetypes.count) {
        kith_archetype_info facts =
            facts_of(server, sim->archetypes.items[interest->archetypes.count]);
        if (!KITH_PUSH(server->allocator, &interest->archetypes, facts)) return false;
    }
    int count = 0;
    for (int i = 0; i < sim->archetypes.count; i++)
        if (interest->archetypes.items[i].sent_class)
            count += kith_table_alive(&sim->store.tables.items[i]);
    int buckets = 64;
    while (buckets < count) buckets *= 2;
    if (!KITH_RESERVE(server->allocator, &interest->located, count) ||
        !KITH_RESERVE(server->allocator, &interest->buckets, buckets))
        return false;

    interest->buckets.count = buckets;
    memset(interest->buckets.items, -1, sizeof(int) * (size_t)buckets);
    interest->first_nowhere = -1;
    interest->located.count = 0;
    for (int i = 0; i < sim->archetypes.count; i++)
        if (interest->archetypes.items[i].sent_class)
            locate_archetype(server, sim->archetypes.items[i]);
    return true;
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

static bool gather_cell(kith_server *server, const kith_connection *connection,
                        const kith_located *eye, int32_t cell_x, int32_t cell_y)
{
    const kith_located *all = server->interest.located.items;
    float radius = server->def.view_radius;
    float reach = radius + server->def.view_margin;
    for (int i = *bucket_of(&server->interest, cell_x, cell_y); i >= 0; i = all[i].next) {
        float x = all[i].x - eye->x;
        float y = all[i].y - eye->y;
        float squared = x * x + y * y;
        if (!(squared <= reach * reach) || all[i].cell_x != cell_x || all[i].cell_y != cell_y)
            continue;
        if (squared > radius * radius && !kith_find_seen(&connection->view, all[i].entity))
            continue;
        if (!consider(server, connection, &all[i], squared)) return false;
    }
    return true;
}

static bool gather_around(kith_server *server, const kith_connection *connection)
{
    kith_interest *interest = &server->interest;
    kith_entity own = connection->info.entity;
    if (!kith_alive(server->sim, own)) return true;
    kith_location place = kith_locate_slot(server->sim, kith_slot_number(own));
    const kith_sent_class *sent_class =
        interest->archetypes.items[place.archetype->number].sent_class;
    if (sent_class && !KITH_PUSH(server->allocator, &interest->candidates,
                                 (kith_candidate){own, &sent_class->forms[1], 0}))
        return false;
    kith_located eye;
    if (!locate(server, place, &eye)) return true;
    for (int i = 0; i < 9; i++)
        if (!gather_cell(server, connection, &eye, eye.cell_x + i % 3 - 1, eye.cell_y + i / 3 - 1))
            return false;
    return true;
}

static int compare_candidates(const void *a, const void *b)
{
    kith_entity left = ((const kith_candidate *)a)->entity;
    kith_entity right = ((const kith_candidate *)b)->entity;
    return (left > right) - (left < right);
}

bool kith_gather_candidates(kith_server *server, const kith_connection *connection)
{
    kith_interest *interest = &server->interest;
    interest->candidates.count = 0;
    for (int i = interest->first_nowhere; i >= 0; i = interest->located.items[i].next)
        if (!consider(server, connection, &interest->located.items[i], 0)) return false;
    if (!gather_around(server, connection)) return false;
    if (interest->candidates.count > 1)
        qsort(interest->candidates.items, (size_t)interest->candidates.count,
              sizeof(kith_candidate), compare_candidates);
    return true;
}

void kith_free_interest(kith_server *server)
{
    kith_free(server->allocator, server->interest.archetypes.items);
    kith_free(server->allocator, server->interest.located.items);
    kith_free(server->allocator, server->interest.buckets.items);
    kith_free(server->allocator, server->interest.candidates.items);
}
