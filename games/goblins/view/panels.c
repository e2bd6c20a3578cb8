// The panels: inventory and skills, quest log, dialogue, and the prompt before leaving.
#include "view/view.h"

enum { ROW = 26, MARGIN = 20 };

static kith_vec2 begin_panel(view *window, const char *title, float width, int rows)
{
    kith_rect rect = {kith_canvas_size(window->canvas).x - width - 14, 110, width,
                      (float)(rows * ROW + 70)};
    draw_plate(window, rect);
    write_at(window, (kith_vec2){rect.x + MARGIN, rect.y + 14},
             text_style(24, GOLD, KITH_ALIGN_LEFT), "%s", title);
    return (kith_vec2){rect.x + MARGIN, rect.y + 52};
}

static void draw_inventory(view *window, PlayerView self)
{
    const Figures *figures = window->link->figures;
    StackList held = Player_inventory(self);
    MasteryList skills = Player_skills(self);
    kith_text_style plain = text_style(18, PAPER, KITH_ALIGN_LEFT);
    kith_vec2 at = begin_panel(window, "Inventory", 340, held.count + skills.count + 1);
    for (int i = 0; i < held.count; i++, at.y += ROW) {
        const Item *item = find_item(figures, held.items[i].item);
        write_at(window, at, plain, "%d  %s", held.items[i].count,
                 item_name(figures, held.items[i].item));
        if (item && item->heals > 0 &&
            button(window, (kith_rect){at.x + 240, at.y - 2, 60, 23}, "Use", false))
            ask(window->link, &UseItem_type, &(UseItem){item->id});
    }
    write_at(window, (kith_vec2){at.x, at.y + 4}, text_style(18, GOLD, KITH_ALIGN_LEFT), "Skills");
    for (int i = 0; i < skills.count; i++) {
        const Mastery *skill = &skills.items[i];
        at.y += ROW;
        write_at(window, at, plain, "%s %d", Skill_type.choices[skill->skill], skill->level);
        draw_bar(window, (kith_rect){at.x + 140, at.y + 6, 160, 8},
                 (float)skill->uses / (float)skill->level / (float)figures->combat.uses_per_level,
                 0x6cc060ff);
    }
}

static void draw_quest_log(view *window, PlayerView self)
{
    QuestEntryList log = Player_quests(self);
    int rows = log.count ? 0 : 1;
    for (int i = 0; i < log.count; i++) {
        const Quest *quest = find_quest(window->link->figures, log.items[i].quest);
        if (quest) rows += 1 + (log.items[i].done ? 0 : quest->objectives.count);
    }
    kith_vec2 at = begin_panel(window, "Quests", 420, rows);
    if (!log.count)
        write_at(window, at, text_style(18, FADED, KITH_ALIGN_LEFT),
                 "Talk to a villager who shows a \"!\".");
    for (int i = 0; i < log.count; i++) {
        const QuestEntry *entry = &log.items[i];
        const Quest *quest = find_quest(window->link->figures, entry->quest);
        if (!quest) continue;
        write_at(window, at, text_style(20, entry->done ? FADED : GOLD, KITH_ALIGN_LEFT), "%s%s",
                 quest->title, entry->done ? " (done)" : "");
        at.y += ROW;
        for (int j = 0; !entry->done && j < quest->objectives.count; j++, at.y += ROW) {
            const Objective *objective = &quest->objectives.items[j];
            int progress = objective_progress(entry, j);
            write_at(window, at,
                     text_style(18, progress < objective->count ? PAPER : FADED, KITH_ALIGN_LEFT),
                     "   %d/%d  %s", progress, objective->count, objective->text);
        }
    }
}

static void draw_dialogue(view *window, VillageNpcView speaker)
{
    const session *link = window->link;
    kith_vec2 size = kith_canvas_size(window->canvas);
    kith_text_style speech = text_style(20, PAPER, KITH_ALIGN_LEFT);
    speech.wrap = 560;
    float height = kith_measure_text(window->canvas, link->speech, speech).y + 104;
    kith_rect rect = {size.x / 2 - 300, size.y - 110 - height, 600, height};
    draw_plate(window, rect);
    write_at(window, (kith_vec2){rect.x + MARGIN, rect.y + 14},
             text_style(22, GOLD, KITH_ALIGN_LEFT), "%s, %s", VillageNpc_title(speaker),
             VillageNpc_role(speaker));
    kith_draw_text(window->canvas, link->speech, (kith_vec2){rect.x + MARGIN, rect.y + 46}, speech);
    if (button(window, (kith_rect){rect.x + 410, rect.y + height - 44, 170, 30},
               *link->offer ? "E  Accept quest" : "E  Farewell", *link->offer))
        accept_offer(window);
}

void ask_to_leave(view *window)
{
    window->leaving = window->hosting;
    if (!window->hosting) kith_app_quit(window->app);
}

void run_leave_dialog(view *window)
{
    kith_vec2 size = kith_canvas_size(window->canvas);
    kith_rect rect = {size.x / 2 - 250, size.y / 2 - 80, 500, 150};
    draw_plate(window, rect);
    write_at(window, (kith_vec2){size.x / 2, rect.y + 18}, text_style(24, GOLD, KITH_ALIGN_CENTER),
             "End the game?");
    write_at(window, (kith_vec2){size.x / 2, rect.y + 56}, text_style(18, PAPER, KITH_ALIGN_CENTER),
             "You are the host, so it ends for everyone.");
    if (button(window, (kith_rect){rect.x + 60, rect.y + 98, 180, 32}, "Y  End it", false) ||
        kith_app_pressed(window->app, "Y"))
        kith_app_quit(window->app);
    if (button(window, (kith_rect){rect.x + 260, rect.y + 98, 180, 32}, "N  Keep playing", true) ||
        kith_app_pressed(window->app, "N") || kith_app_pressed(window->app, "Escape"))
        window->leaving = false;
}

void draw_panels(view *window, PlayerView self)
{
    VillageNpcView speaker;
    if (window->open == INVENTORY) draw_inventory(window, self);
    if (window->open == QUEST_LOG) draw_quest_log(window, self);
    if (window->open == EDITOR) run_editor(window);
    if (VillageNpc_of(window->link->replica, window->link->speaker, &speaker))
        draw_dialogue(window, speaker);
}
