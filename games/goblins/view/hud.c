// What is always on screen: vitals, weapons, labels over heads, the current quest and notices.
#include "view/view.h"

#define LABEL_RANGE 28.0F
#define NOTICE_SECONDS 5

static bool label_place(const view *window, kith_vec3 feet, float height, kith_vec2 *at)
{
    return flat_distance(feet, window->feet) < LABEL_RANGE &&
           project(window, raised(feet, height + 0.3F), at);
}

static void label_creature(view *window, kith_entity entity, float height, const char *name,
                           kith_rgba color)
{
    kith_vec2 at;
    CreatureView creature;
    if (!Creature_of(window->link->replica, entity, &creature) ||
        !label_place(window, Creature_position(creature), height, &at))
        return;
    write_at(window, (kith_vec2){at.x, at.y - 24}, text_style(15, PAPER, KITH_ALIGN_CENTER), "%s",
             name);
    draw_bar(window, (kith_rect){at.x - 26, at.y - 6, 52, 5},
             Creature_health(creature) / Creature_full_health(creature), color);
}

static void label_portals(view *window)
{
    object_list portals = window->link->land->by_prefab[Prefab_portal];
    for (int i = 0; i < portals.count; i++) {
        const zone_object *portal = portals.items[i];
        kith_vec2 at;
        if (label_place(window, object_position(portal), 4.2F * portal->place.scale, &at))
            write_at(window, at, text_style(18, 0xd0b8ffff, KITH_ALIGN_CENTER), "To %s",
                     portal->props.portal.zone);
    }
}

// "!" over one who offers a quest, and "?" over one who can complete it.
static const char *quest_mark(const view *window, PlayerView self, VillageNpcView villager)
{
    kith_str_list quests = VillageNpc_questIds(villager);
    for (int i = 0; i < quests.count; i++) {
        const Quest *quest = find_quest(window->link->figures, quests.items[i]);
        const QuestEntry *entry = find_entry(Player_quests(self), quests.items[i]);
        if (!entry) return "!";
        if (quest && !entry->done && !next_objective(quest, entry)) return "?";
    }
    return "";
}

static void draw_labels(view *window, PlayerView self)
{
    const Figures *figures = window->link->figures;
    kith_sim *sim = window->link->replica;
    for (kith_entity entity = kith_first(sim, NULL); entity;
         entity = kith_next(sim, NULL, entity)) {
        PlayerView player;
        GoblinView goblin;
        VillageNpcView villager;
        kith_vec2 at;
        if (Player_of(sim, entity, &player) && entity != Player_entity(self)) {
            label_creature(window, entity, figures->player.height, Player_nickname(player),
                           0x6cc060ff);
        } else if (Goblin_of(sim, entity, &goblin)) {
            label_creature(window, entity,
                           figures->horde.height * goblin_size(figures, Goblin_kind(goblin)),
                           GoblinKind_type.choices[Goblin_kind(goblin)],
                           Goblin_strength(goblin) > 1.05F ? 0xff8a26ff : 0xd04838ff);
        } else if (VillageNpc_of(sim, entity, &villager) &&
                   label_place(window, VillageNpc_position(villager), 1.9F, &at)) {
            write_at(window, (kith_vec2){at.x, at.y - 18}, text_style(16, GOLD, KITH_ALIGN_CENTER),
                     "%s, %s", VillageNpc_title(villager), VillageNpc_role(villager));
            write_at(window, (kith_vec2){at.x, at.y - 54}, text_style(36, GOLD, KITH_ALIGN_CENTER),
                     "%s", quest_mark(window, self, villager));
        }
    }
}

static void draw_vitals(view *window, PlayerView self, kith_vec2 size)
{
    static const char *const names[] = {"1 Sword", "2 Bow", "3 Fire", "4 Rift"};
    const PlayerFigures *full = &window->link->figures->player;
    float left = size.x / 2 - 190, top = size.y - 92;
    draw_bar(window, (kith_rect){left, top, 380, 16},
             Player_health(self) / Player_full_health(self), 0xd04838ff);
    write_at(window, (kith_vec2){size.x / 2, top}, text_style(15, PAPER, KITH_ALIGN_CENTER),
             "%.0f / %.0f", (double)Player_health(self), (double)Player_full_health(self));
    draw_bar(window, (kith_rect){left, top + 22, 187, 9}, Player_stamina(self) / full->stamina,
             0xd8b840ff);
    draw_bar(window, (kith_rect){left + 193, top + 22, 187, 9}, Player_mana(self) / full->mana,
             0x4a86e0ff);
    for (int i = 0; i < COUNT_OF(names); i++)
        if (button(window, (kith_rect){left + 96.5F * (float)i, top + 40, 90, 32}, names[i],
                   (int)Player_weapon(self) == i))
            window->weapon = (Weapon)i;
}

static void draw_keys(view *window, PlayerView self, kith_vec2 size)
{
    char text[256];
    snprintf(
        text, sizeof text,
        "%sWASD move   Space jump   Shift sprint\n%s\nE use   H heal   I inventory   L quests%s",
        window->captured ? "" : "Click to take the mouse, or aim with the arrows\n",
        window->captured ? "Left button or J attack   Right button or K block"
                         : "J attack   K block",
        Player_administrator(self) ? "\nTab editor   G god mode" : "");
    kith_text_style style = text_style(15, PAPER, KITH_ALIGN_RIGHT);
    float height = kith_measure_text(window->canvas, text, style).y;
    kith_draw_text(window->canvas, text, (kith_vec2){size.x - 14, size.y - 12 - height}, style);
}

static void draw_aim(view *window, PlayerView self)
{
    const Figures *figures = window->link->figures;
    kith_vec2 at;
    kith_vec3 hand = raised(window->feet, figures->player.hand_height);
    if (Player_weapon(self) == Weapon_sword ||
        !project(window, along(hand, heading(window->yaw, window->pitch), 18), &at))
        return;
    bool winding = Player_stance(self) == Stance_draw || Player_stance(self) == Stance_cast;
    float share =
        winding ? windup_share(figures, Player_weapon(self), Player_stance_steps(self)) : 0;
    kith_fill_circle(window->canvas, at, 2, PAPER);
    kith_stroke_circle(window->canvas, at, 18 - 12 * share, 1.5F, share >= 1 ? GOLD : 0xffffffa0);
}

static void draw_prompt(view *window, kith_vec2 size)
{
    focus found = find_focus(window);
    kith_vec2 at = {size.x / 2, size.y - 132};
    kith_text_style style = text_style(22, PAPER, KITH_ALIGN_CENTER);
    VillageNpcView villager;
    if (VillageNpc_of(window->link->replica, found.entity, &villager))
        write_at(window, at, style, "E  Talk to %s", VillageNpc_title(villager));
    else if (found.entity)
        write_at(window, at, style, "E  Loot");
    else if (found.node)
        write_at(window, at, style, "E  Gather %s",
                 NodeType_type.choices[found.node->props.node.nodeType]);
}

static void draw_current_quest(view *window, PlayerView self, kith_vec2 size)
{
    QuestEntryList log = Player_quests(self);
    for (int i = 0; i < log.count; i++) {
        const Quest *quest = find_quest(window->link->figures, log.items[i].quest);
        if (!quest || log.items[i].done) continue;
        const Objective *next = next_objective(quest, &log.items[i]);
        kith_text_style style = text_style(17, PAPER, KITH_ALIGN_RIGHT);
        write_at(window, (kith_vec2){size.x - 14, 12}, text_style(22, GOLD, KITH_ALIGN_RIGHT), "%s",
                 quest->title);
        if (next)
            write_at(window, (kith_vec2){size.x - 14, 38}, style, "%s  %d/%d", next->text,
                     objective_progress(&log.items[i], (int)(next - quest->objectives.items)),
                     next->count);
        else
            write_at(window, (kith_vec2){size.x - 14, 38}, style, "Return for your reward");
        break;
    }
    if (!Player_waypoint(self).count) return;
    kith_vec3 goal = Player_waypoint(self).items[0];
    write_at(window, (kith_vec2){size.x - 52, 68}, text_style(17, PAPER, KITH_ALIGN_RIGHT),
             "%s%.0f m", Player_seeks_bag(self) ? "Your bag  " : "",
             (double)flat_distance(window->feet, goal));
    kith_canvas_push(window->canvas);
    kith_canvas_translate(window->canvas, (kith_vec2){size.x - 30, 78});
    kith_canvas_rotate(window->canvas, window->yaw - yaw_towards(window->feet, goal));
    kith_fill_polygon(window->canvas, (const kith_vec2[]){{0, -13}, {9, 10}, {0, 5}, {-9, 10}}, 4,
                      GOLD);
    kith_canvas_pop(window->canvas);
}

static void draw_status(view *window, PlayerView self)
{
    const session *link = window->link;
    write_at(window, (kith_vec2){14, 12}, text_style(22, PAPER, KITH_ALIGN_LEFT), "%s%s%s",
             link->land->name, Player_safe(self) ? "  (safe)" : "",
             Player_god_mode(self) ? "  (god mode)" : "");
    write_at(window, (kith_vec2){14, 38}, text_style(15, PAPER, KITH_ALIGN_LEFT), "Emberwake");
    draw_bar(window, (kith_rect){100, 42, 110, 8}, (float)link->ember_percent / 100, 0xff7a26ff);
}

void draw_hud(view *window, PlayerView self)
{
    kith_vec2 size = kith_canvas_size(window->canvas);
    draw_labels(window, self);
    label_portals(window);
    draw_status(window, self);
    draw_current_quest(window, self, size);
    for (int i = 0; i < MAX_NOTICES; i++) {
        const notice *told = &window->notices[i];
        if (window->now - told->began < NOTICE_SECONDS)
            write_at(window, (kith_vec2){14, size.y - 34 - 22 * (float)i},
                     text_style(18, told->refusal ? ALARM : PAPER, KITH_ALIGN_LEFT), "%s",
                     told->text);
    }
    if (window->open == EDITOR) return;
    draw_vitals(window, self, size);
    draw_keys(window, self, size);
    if (Player_dead(self)) {
        kith_fill_rect(window->canvas, (kith_rect){0, 0, size.x, size.y}, 0, 0x40000070);
        write_at(window, (kith_vec2){size.x / 2, size.y / 3},
                 text_style(44, PAPER, KITH_ALIGN_CENTER), "You have fallen");
        write_at(window, (kith_vec2){size.x / 2, size.y / 3 + 60},
                 text_style(22, PAPER, KITH_ALIGN_CENTER),
                 "Whatever you carried lies here in a bag for %.0f seconds",
                 (double)window->link->figures->bag_seconds);
        return;
    }
    draw_aim(window, self);
    if (!window->link->speaker) draw_prompt(window, size);
}
