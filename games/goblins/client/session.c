#include "client/session.h"

#define RETRY_SECONDS 0.5
#define SECONDS_TO_GIVE_UP 90

static void replace_text(char **text, const char *next)
{
    free(*text);
    *text = need(strdup(next));
}

// Reuses the slot of a resource node that has grown back, if there is one.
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

static door read_door(const session *link, const Door *given)
{
    door read = {.port = given->port};
    snprintf(read.zone, sizeof read.zone, "%s", given->zone);
    snprintf(read.address, sizeof read.address, "%s",
             *given->address ? given->address : link->route.here.address);
    kith_parse_key(given->key, &read.key, NULL);
    return read;
}

static void take_doors(session *link, DoorList doors)
{
    itinerary *route = &link->route;
    link->def.persistent = true;
    route->other_count = doors.count < MAX_DOORS ? doors.count : MAX_DOORS;
    for (int i = 0; i < route->other_count; i++)
        route->others[i] = read_door(link, &doors.items[i]);
}

static void take_figures(session *link, const char *text)
{
    if (link->figures_text && same(text, link->figures_text)) return;
    link->figures_text = copy_text(link->arena, text);
    link->figures = read_figures(link->arena, "the server's figures.yaml", text, &link->problem);
}

typedef struct atlas_page {
    struct atlas_page *next;
    char *text;
    zone *land;
} atlas_page;

void free_atlas(atlas *zones)
{
    for (atlas_page *page; (page = zones->first);) {
        zones->first = page->next;
        free_zone(page->land);
        free(page->text);
        free(page);
    }
}

static void drop_land(session *link)
{
    if (!link->def.zones) free_zone(link->land);
    link->land = NULL;
}

static void take_zone(session *link, const char *text)
{
    atlas *zones = link->def.zones;
    atlas_page *page = zones ? zones->first : NULL;
    while (page && !same(page->text, text)) page = page->next;
    drop_land(link);
    link->land = page ? page->land
                      : read_zone(link->figures, "the server's zone.json", text, &link->problem);
    if (page || !zones) return;
    page = allocate(1, sizeof *page);
    *page = (atlas_page){zones->first, need(strdup(text)), link->land};
    zones->first = page;
}

static void on_event(void *user, const kith_event *event)
{
    session *link = user;
    if (event->type == &FiguresNews_type) {
        take_figures(link, ((const FiguresNews *)event->data)->text);
    } else if (event->type == &DoorNews_type) {
        take_doors(link, ((const DoorNews *)event->data)->doors);
    } else if (event->type == &Travel_type) {
        const Travel *travel = event->data;
        link->route.here = read_door(link, &travel->door);
        link->route.sent_onward = true;
        snprintf(link->route.ticket, sizeof link->route.ticket, "%s", travel->ticket);
    } else if (event->type == &ZoneNews_type && link->figures) {
        take_zone(link, ((const ZoneNews *)event->data)->text);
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

static void forget_zone(session *link)
{
    drop_land(link);
    link->speaker = KITH_NONE;
    while (link->spent_count) free(link->spent[--link->spent_count].id);
}

// The key of each further server comes from one that the player already trusts. On failure the old
// client stays.
static bool connect_to(session *link, const door *server, kith_error *error)
{
    itinerary *route = &link->route;
    char greeting[KITH_NET_TEXT_SIZE];
    snprintf(greeting, sizeof greeting, "%s%s%s", link->name, *route->ticket ? " " : "",
             route->ticket);
    kith_client_def def = kith_default_client_def();
    def.protocol = goblins_protocol(predict);
    def.keys = link->def.keys;
    def.server_key = server->key;
    def.address = server->address;
    def.port = server->port;
    def.greeting = greeting;
    if (link->def.timeout > 0) def.timeout = link->def.timeout;
    def.on_event = on_event;
    def.on_enter = on_enter;
    def.user = link;
    kith_client *client = kith_client_create(link->replica, &def);
    route->ticket[0] = 0;
    route->sent_onward = route->seated = false;
    if (!client) {
        *error = *kith_last_error(link->replica);
        return false;
    }
    kith_client_destroy(link->client);
    link->client = client;
    kith_client_set_link(client, link->def.link);
    route->lost = false;
    forget_zone(link);
    return true;
}

session *open_session(const session_def *def, kith_error *error)
{
    session *link = allocate(1, sizeof *link);
    link->def = *def;
    snprintf(link->name, sizeof link->name, "%s", def->name);
    link->arena = need(kith_arena_create(NULL));
    link->replica = make_simulation(0, NULL, NULL);
    door *first = &link->route.here;
    *first = (door){.port = def->port, .key = def->server_key};
    snprintf(first->address, sizeof first->address, "%s",
             def->address ? def->address : "127.0.0.1");
    if (connect_to(link, first, error)) return link;
    close_session(link);
    return NULL;
}

void close_session(session *link)
{
    if (!link) return;
    kith_client_destroy(link->client);
    kith_sim_destroy(link->replica);
    forget_zone(link);
    free(link->spent);
    free(link->speech);
    free(link->offer);
    kith_arena_destroy(link->arena);
    free(link);
}

static bool may_retry(const session *link, kith_parting parting)
{
    return link->def.persistent && parting != KITH_PARTING_REPLACED &&
           parting != KITH_PARTING_MISMATCH && parting != KITH_PARTING_VIOLATION &&
           link->now < link->route.seated_until + SECONDS_TO_GIVE_UP;
}

// The other zones know where a character is, even if its own has moved to another machine.
static void try_next_door(session *link)
{
    itinerary *route = &link->route;
    int choice = route->attempts++ % (route->other_count + 1);
    kith_error error;
    if (connect_to(link, choice < route->other_count ? &route->others[choice] : &route->here,
                   &error))
        kith_client_update(link->client, link->now);
    else
        route->lost = false; // so that it waits, and tries the next
}

static void follow_route(session *link)
{
    itinerary *route = &link->route;
    kith_parting parting = kith_client_info_of(link->client).parting;
    PlayerView self;
    if (route->sent_onward) {
        if (connect_to(link, &route->here, &link->problem))
            kith_client_update(link->client, link->now);
    } else if (route->lost) {
        if (link->now >= route->retry_at) try_next_door(link);
    } else if (parting != KITH_PARTING_NONE) {
        route->losses += route->seated;
        route->seated = false;
        route->lost = may_retry(link, parting);
        route->retry_at = link->now + RETRY_SECONDS;
    } else if (own_player(link, &self)) {
        route->arrivals += !route->seated;
        route->seated = true;
        route->seated_until = link->now;
    }
}

void update_session(session *link, double now)
{
    link->now = now;
    if (link->route.seated_until == 0) link->route.seated_until = now;
    kith_client_update(link->client, now);
    follow_route(link);
}

bool own_player(const session *link, PlayerView *self)
{
    return link->land && !link->route.lost &&
           Player_of(link->replica, kith_client_info_of(link->client).entity, self);
}

bool has_parted(const session *link)
{
    kith_parting parting = kith_client_info_of(link->client).parting;
    return parting != KITH_PARTING_NONE && !link->route.lost && !may_retry(link, parting);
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
