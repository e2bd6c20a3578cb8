// The figures file: reading it, and looking things up in it.
#ifndef GOBLINS_FIGURES_H
#define GOBLINS_FIGURES_H

#include "common/basics.h"

enum { MAX_OBJECTIVES = 8, MAX_ITEMS = 64, MAX_QUESTS = 64 };

// The text of the files in data/, as they were when the program was built.
extern const unsigned char shipped_figures[], shipped_zone[], shipped_fen[], shipped_crags[];

// The result lives in `arena`. Null on failure.
const Figures *read_figures(kith_arena *arena, const char *file, const char *text,
                            kith_error *error);

const GoblinFigures *goblin_figures(const Figures *figures, GoblinKind kind);
const ProjectileFigures *projectile_figures(const Figures *figures, ProjectileKind kind);
const WeaponFigures *weapon_figures(const Figures *figures, Weapon weapon);
const NodeFigures *node_figures(const Figures *figures, NodeType type);

// How many times the horde's radius and height a goblin of this kind is.
float goblin_size(const Figures *figures, GoblinKind kind);

// Null if there is none.
const Item *find_item(const Figures *figures, const char *id);
const Quest *find_quest(const Figures *figures, const char *id);
const Solid *find_solid(const Figures *figures, Prefab prefab);
const QuestEntry *find_entry(QuestEntryList log, const char *quest);

// The ID itself, for an item that the figures no longer have.
const char *item_name(const Figures *figures, const char *id);
int count_item(StackList stacks, const char *item);

// Zero for an objective that was added to the quest after the entry was made.
int objective_progress(const QuestEntry *entry, int objective);

// The first objective that is not met; null once all are.
const Objective *next_objective(const Quest *quest, const QuestEntry *entry);

#endif
