#include "client/session.h"

static void replace_text(char **text, const char *next)
{
    free(*text);
    *text = need(strdup(next));
}

// Takes the place of a node that has grown back, if there is one.
static void note_spent(session *link, const NodeNews *news)
{
    int slot = 0;
    while (slot < link->spent_count && link->spent[slot].until > link->now) slot++;
    if (slot == link->spent_count) {
        link->spent = need(realloc(link->spent, sizeof *link->spent * (size_t)++link->spent_count));
        link->spent[slot].id = NULL;
    }
    replace_text(&link->spent[slot].id, news->node);
    link->spent[slot].until = link->now + news->seconds;
}

static void on_event(void *user, const kith_event *event)
{
    session *link = user;
    if (event->type == &FiguresNews_type && !link->figures) {
        link->figures = read_figures(link->arena, "the server's figures.yaml",
                                     ((const FiguresNews *)event->data)->text, &link->problem);
    } else if (event->type == &ZoneNews_type && link->figures) {
        free_zone(link->land);
        link->land = read_zone(link->figures, "the server's zone.json",
                               ((const ZoneNews *)event->data)->text, &link->problem);
    } else if (event->type == &EmberNews_type) {
        link->ember_percent = ((const EmberNews *)event->data)->percent;
    } else if (event->type == &NodeNews_type) {
        note_spent(link, event->data);
    } else if (event->type == &Notice_type) {
        const Notice *notice = event->data;
        snprintf(link->notice, sizeof link->notice, "%s", notice->text);
        link->refusals += notice->refusal;
    } else if (event->type == &Dialogue_type) {
        const Dialogue *dialogue = event->data;
        link->speaker = dialogue->npc;
        replace_text(&link->speech, dialogue->text);
        replace_text(&link->offer, dialogue->offer);
    }
    if (link->def.on_event) link->def.on_event(link->def.user, event);
}

static void on_enter(void *user, kith_entity entity)
{
    const session *link = user;
    if (link->def.on_enter) link->def.on_enter(link->def.user, entity);
}

static void predict(void *user, const kith_move *move)
{
    const session *link = user;
    Player self;
    if (link->land && Player_edit(move->sim, move->entity, &self))
        advance_player(link->figures, link->land, self, move->input, move->dt);
}

session *open_session(const session_def *def, kith_error *error)
{
    session *link = allocate(1, sizeof *link);
    link->def = *def;
    link->arena = need(kith_arena_create(NULL));
    link->replica = make_simulation(0, NULL, NULL);
    kith_client_def client = kith_default_client_def();
    client.protocol = goblins_protocol(predict);
    client.keys = def->keys;
    client.server_key = def->server_key;
    if (def->address) client.address = def->address;
    client.port = def->port;
    client.greeting = def->name;
    client.on_event = on_event;
    client.on_enter = on_enter;
    client.user = link;
    link->client = kith_client_create(link->replica, &client);
    if (link->client) return link;
    *error = *kith_last_error(link->replica);
    close_session(link);
    return NULL;
}

void close_session(session *link)
{
    if (!link) return;
    kith_client_destroy(link->client);
    kith_sim_destroy(link->replica);
    free_zone(link->land);
    for (int i = 0; i < link->spent_count; i++) free(link->spent[i].id);
    free(link->spent);
    free(link->speech);
    free(link->offer);
    kith_arena_destroy(link->arena);
    free(link);
}

void update_session(session *link, double now)
{
    link->now = now;
    kith_client_update(link->client, now);
}

bool own_player(const session *link, PlayerView *self)
{
    return link->land && Player_of(link->replica, kith_client_info_of(link->client).entity, self);
}

bool has_parted(const session *link)
{
    return kith_client_info_of(link->client).parting != KITH_PARTING_NONE;
}

bool is_spent(const session *link, const char *node)
{
    for (int i = 0; i < link->spent_count; i++)
        if (link->spent[i].until > link->now && same(link->spent[i].id, node)) return true;
    return false;
}

kith_entity nearest(const session *link, const kith_class *entity_class, kith_vec3 from,
                    float radius, kith_vec3 *position)
{
    const kith_query query = {.entity_class = entity_class};
    kith_sim *sim = link->replica;
    kith_entity best = KITH_NONE;
    for (kith_entity entity = kith_first(sim, &query); entity;
         entity = kith_next(sim, &query, entity)) {
        CreatureView creature;
        LootBagView bag;
        VillageNpcView villager;
        kith_vec3 place;
        if (Creature_of(sim, entity, &creature))
            place = Creature_position(creature);
        else if (LootBag_of(sim, entity, &bag))
            place = LootBag_position(bag);
        else if (VillageNpc_of(sim, entity, &villager))
            place = VillageNpc_position(villager);
        else
            continue;
        if (kith_vec3_distance(from, place) > radius) continue;
        radius = kith_vec3_distance(from, place);
        best = entity;
        *position = place;
    }
    return best;
}

const zone_object *nearest_node(const session *link, kith_vec3 from, float radius)
{
    object_list nodes = link->land->by_prefab[Prefab_resource_node];
    const zone_object *best = NULL;
    for (int i = 0; i < nodes.count; i++) {
        float distance = kith_vec3_distance(from, object_position(nodes.items[i]));
        if (distance > radius || is_spent(link, nodes.items[i]->place.id)) continue;
        radius = distance;
        best = nodes.items[i];
    }
    return best;
}
