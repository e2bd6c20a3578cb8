#include "common/figures.h"

#include "common/records.h"

// Each table has a member for each choice of its enum, in the same order.
static const void *row(const kith_type *type, const void *table, int index)
{
    return (const char *)table + type->members[index].offset;
}

const GoblinFigures *goblin_figures(const Figures *figures, GoblinKind kind)
{
    return row(&GoblinTable_type, &figures->goblins, kind);
}

const ProjectileFigures *projectile_figures(const Figures *figures, ProjectileKind kind)
{
    return row(&ProjectileTable_type, &figures->projectiles, kind);
}

const WeaponFigures *weapon_figures(const Figures *figures, Weapon weapon)
{
    return row(&WeaponTable_type, &figures->weapons, weapon);
}

const NodeFigures *node_figures(const Figures *figures, NodeType type)
{
    return row(&NodeTable_type, &figures->nodes, type);
}

float goblin_size(const Figures *figures, GoblinKind kind)
{
    return sqrtf(goblin_figures(figures, kind)->weight);
}

const Item *find_item(const Figures *figures, const char *id)
{
    for (int i = 0; i < figures->items.count; i++)
        if (same(figures->items.items[i].id, id)) return &figures->items.items[i];
    return NULL;
}

const Quest *find_quest(const Figures *figures, const char *id)
{
    for (int i = 0; i < figures->quests.count; i++)
        if (same(figures->quests.items[i].id, id)) return &figures->quests.items[i];
    return NULL;
}

const Solid *find_solid(const Figures *figures, Prefab prefab)
{
    for (int i = 0; i < figures->solids.count; i++)
        if (figures->solids.items[i].prefab == prefab) return &figures->solids.items[i];
    return NULL;
}

const QuestEntry *find_entry(QuestEntryList log, const char *quest)
{
    for (int i = 0; i < log.count; i++)
        if (same(log.items[i].quest, quest)) return &log.items[i];
    return NULL;
}

const char *item_name(const Figures *figures, const char *id)
{
    const Item *item = find_item(figures, id);
    return item ? item->name : id;
}

int count_item(StackList stacks, const char *item)
{
    for (int i = 0; i < stacks.count; i++)
        if (same(stacks.items[i].item, item)) return stacks.items[i].count;
    return 0;
}

int objective_progress(const QuestEntry *entry, int objective)
{
    return objective < entry->progress.count ? entry->progress.items[objective] : 0;
}

const Objective *next_objective(const Quest *quest, const QuestEntry *entry)
{
    for (int i = 0; i < quest->objectives.count; i++)
        if (objective_progress(entry, i) < quest->objectives.items[i].count)
            return &quest->objectives.items[i];
    return NULL;
}

typedef struct figures_check {
    const Figures *figures;
    kith_origin file;
    kith_error *error;
} figures_check;

static bool check_item(const figures_check *check, const char *owner, const char *item, int count)
{
    if (!find_item(check->figures, item))
        return fail_at(check->error, &check->file, "%s: \"%s\" is not under \"items\"", owner,
                       item);
    return count > 0 || fail_at(check->error, &check->file,
                                "%s: the count of \"%s\" must be above 0", owner, item);
}

static bool check_stacks(const figures_check *check, const char *owner, StackList stacks)
{
    for (int i = 0; i < stacks.count; i++)
        if (!check_item(check, owner, stacks.items[i].item, stacks.items[i].count)) return false;
    return true;
}

static bool check_positive(const figures_check *check, const char *owner, const char *key,
                           float value)
{
    return value >= 0.001F ||
           fail_at(check->error, &check->file, "%s: \"%s\" must be at least 0.001", owner, key);
}

static bool check_quest(const figures_check *check, const Quest *quest)
{
    if (find_quest(check->figures, quest->id) != quest)
        return fail_at(check->error, &check->file, "two quests are called \"%s\"", quest->id);
    if (quest->objectives.count > MAX_OBJECTIVES)
        return fail_at(check->error, &check->file, "%s: \"objectives\" may have at most %d entries",
                       quest->id, MAX_OBJECTIVES);
    for (int i = 0; i < quest->objectives.count; i++) {
        const Objective *objective = &quest->objectives.items[i];
        if (objective->goal == Goal_loot_item &&
            !check_item(check, quest->id, objective->target, objective->count))
            return false;
    }
    return check_stacks(check, quest->id, quest->rewards);
}

static bool check_goblin(const figures_check *check, GoblinKind kind)
{
    const GoblinFigures *goblin = goblin_figures(check->figures, kind);
    const char *name = GoblinKind_type.choices[kind];
    for (int i = 0; i < goblin->drops.count; i++)
        if (!check_item(check, name, goblin->drops.items[i].item, goblin->drops.items[i].most))
            return false;
    return check_positive(check, name, "weight", goblin->weight) &&
           check_positive(check, name, "hp", goblin->hp);
}

static bool check_figures(const figures_check *check)
{
    const Figures *figures = check->figures;
    if (figures->items.count > MAX_ITEMS || figures->quests.count > MAX_QUESTS)
        return fail_at(check->error, &check->file, "there may be at most %d items and %d quests",
                       MAX_ITEMS, MAX_QUESTS);
    bool good = check_stacks(check, "player.kit", figures->player.kit) &&
                check_positive(check, "player", "health", figures->player.health) &&
                check_positive(check, "bow", "windup", figures->weapons.bow.windup);
    for (int i = 0; good && i < GoblinKind_type.choice_count; i++)
        good = check_goblin(check, (GoblinKind)i);
    for (int i = 0; good && i < ProjectileKind_type.choice_count; i++)
        good = check_positive(check, ProjectileKind_type.choices[i], "speed",
                              projectile_figures(figures, (ProjectileKind)i)->speed);
    for (int i = 0; good && i < NodeType_type.choice_count; i++) {
        const NodeFigures *node = node_figures(figures, (NodeType)i);
        good = check_item(check, NodeType_type.choices[i], node->item, node->count);
    }
    for (int i = 0; good && i < figures->quests.count; i++)
        good = check_quest(check, &figures->quests.items[i]);
    return good;
}

const Figures *read_figures(kith_arena *arena, const char *file, const char *text,
                            kith_error *error)
{
    kith_arena *scratch = need(kith_arena_create(NULL));
    Figures *figures = need(kith_arena_allocate(arena, sizeof *figures));
    const record_reader reader = {arena, file, "figures", 0, 100000, error};
    const figures_check check = {figures, {.file = file}, error};
    kith_value document;
    bool good = parse_text(scratch, file, text, &document, error);
    if (good && kith_value_number(kith_value_find(&document, "version"), 1) != 1)
        good = fail_at(error, &check.file, "this program reads only \"version\" 1");
    good = good && read_record(&reader, "", &Figures_type, &document, figures) &&
           check_figures(&check);
    kith_arena_destroy(scratch);
    return good ? figures : NULL;
}
