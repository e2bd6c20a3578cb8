// A load gives every entity a new handle. Those that keep their IDs stay in view, so that a client
// sees changes of state, and not every entity despawning and spawning again.
#include "net/replication/server/server.h"

#include <stdlib.h>

static int compare_seen(const void *a, const void *b)
{
    kith_entity left = ((const kith_seen *)a)->entity;
    kith_entity right = ((const kith_seen *)b)->entity;
    return (left > right) - (left < right);
}

// One that is gone, or whose ID another class now has, keeps its old handle. That matches no
// candidate, and so it exits.
static void find_tracked(kith_server *server, kith_tracked *tracked)
{
    kith_entity entity = kith_find(server->sim, tracked->id.text);
    if (entity == KITH_NONE || kith_entry_of(server->sim, entity) != tracked->form->entry) return;
    tracked->entity = entity;
    tracked->reloaded = true;
    int slot = (int)kith_slot_number(entity);
    if (!tracked->form->owned && slot < server->tracked.count)
        server->tracked.items[slot] = tracked;
}

static void find_view(kith_server *server, kith_connection *connection)
{
    kith_seen_list *view = &connection->view;
    for (int i = 0; i < view->count; i++) {
        kith_seen *seen = &view->items[i];
        find_tracked(server, seen->tracked);
        seen->entity = seen->tracked->entity;
        connection->numbers.items[kith_reference_number(seen->reference)].entity = seen->entity;
    }
    if (view->count > 1) qsort(view->items, (size_t)view->count, sizeof(kith_seen), compare_seen);
}

static void find_own(kith_server *server, kith_connection *connection)
{
    kith_player_info *info = &connection->info;
    if (info->entity == KITH_NONE || kith_alive(server->sim, info->entity)) return;
    info->entity = kith_find(server->sim, connection->entity_id.text);
    if (info->entity == KITH_NONE && *connection->entity_id.text)
        kith_warn(kith_sim_report(server->sim), KITH_ERROR_UNKNOWN, NULL,
                  "a player's entity, %s, is not in the state that was loaded; give the player "
                  "another with kith_server_set_entity",
                  connection->entity_id.text);
}

void kith_follow_timeline(kith_server *server)
{
    bool replaced = server->timeline != kith_timeline(server->sim);
    server->timeline = kith_timeline(server->sim);
    for (int i = 0; replaced && i < server->tracked.count; i++) server->tracked.items[i] = NULL;
    for (int i = 0; i < server->connection_count; i++) {
        kith_connection *connection = &server->connections[i];
        if (!connection->caller) continue;
        if (replaced) {
            find_own(server, connection);
            find_view(server, connection);
        }
        if (!kith_alive(server->sim, connection->info.entity)) *connection->entity_id.text = '\0';
    }
}
