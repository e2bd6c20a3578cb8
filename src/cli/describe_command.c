// `kith describe`: a game's classes and a level's entries, for people and for tools.
#include "cli/commands.h"
#include "core/base/text.h"
#include "core/reflect/convert.h"
#include "core/reflect/types.h"
#include "host/game.h"
#include "scene/level/file.h"
#include "scene/level/spawn.h"

#include <kith/definition.h>
#include <kith/document.h>

#include <stdio.h>

// Once memory has run out, what is built is of no use, so check only at the end.
typedef struct describer {
    kith_arena *arena;
    bool failed;
} describer;

static kith_value keep_map(describer *self, const kith_member *members, int count)
{
    const kith_member *kept = kith_arena_copy(self->arena, members, sizeof *kept * (size_t)count);
    self->failed |= !kept;
    return kept ? kith_value_map(kept, count) : kith_value_null();
}

// Sets `*items` to where the list's `count` items go. Without memory the list is empty.
static kith_value begin_list(describer *self, int count, kith_value **items)
{
    *items = KITH_NEW(self->arena, kith_value, count);
    self->failed |= !*items;
    return kith_value_list(*items, *items ? count : 0);
}

static kith_value encode(describer *self, const kith_type *type, const void *cell)
{
    kith_value value = kith_value_null();
    self->failed |= !kith_encode(&(kith_converter){.arena = self->arena}, type, cell, &value);
    return value;
}

static kith_value text_or_null(describer *self, const char *text)
{
    return text ? encode(self, &kith_type_str, (const void *)&text) : kith_value_null();
}

static const char *kind_name(kith_kind kind)
{
    switch (kind) {
    case KITH_KIND_BOOL: return "bool";
    case KITH_KIND_I32: return "i32";
    case KITH_KIND_I64: return "i64";
    case KITH_KIND_F32: return "f32";
    case KITH_KIND_F64: return "f64";
    case KITH_KIND_STR: return "str";
    case KITH_KIND_VEC2: return "vec2";
    case KITH_KIND_VEC3: return "vec3";
    case KITH_KIND_QUAT: return "quat";
    case KITH_KIND_ENTITY: return "entity";
    case KITH_KIND_ENUM: return "enum";
    case KITH_KIND_RECORD: return "record";
    case KITH_KIND_LIST: return "list";
    case KITH_KIND_ANY: return "any";
    }
    return "";
}

static kith_value describe_field(describer *self, const char *name, const kith_type *type,
                                 const void *initial, const kith_behavior *declarer)
{
    kith_str_list choices = {type->choices, type->choice_count};
    const kith_member members[] = {
        {"name", .value = kith_value_string(name)},
        {"type", .value = text_or_null(self, kith_type_phrase(type).text)},
        {"kind", .value = kith_value_string(kind_name(type->kind))},
        {"default", .value = encode(self, type, initial)},
        {"behavior", .value = text_or_null(self, declarer ? declarer->name : NULL)},
        {"choices", .value = encode(self, &kith_type_str_list, &choices)},
    };
    return keep_map(self, members, KITH_COUNT_OF(members) - (type->kind != KITH_KIND_ENUM));
}

static kith_value describe_class(describer *self, const kith_entry *entry)
{
    kith_value *items;
    kith_value behaviors = begin_list(self, entry->definition.behavior_count, &items);
    for (int i = 0; i < behaviors.count; i++)
        items[i] = kith_value_string(entry->definition.behaviors[i]->name);
    kith_value fields = begin_list(self, entry->composition.field_count, &items);
    for (int i = 0; i < fields.count; i++) {
        const kith_composed_field *field = &entry->composition.fields[i];
        items[i] =
            describe_field(self, field->name, field->type, entry->defaults[i], field->declarer);
    }
    const kith_member members[] = {
        {"name", .value = kith_value_string(entry->key)},
        {"node", .value = kith_value_bool(entry->definition.node)},
        {"behaviors", .value = behaviors},
        {"fields", .value = fields},
    };
    return keep_map(self, members, KITH_COUNT_OF(members));
}

static kith_value describe_entries(describer *self, const kith_entry_table *table)
{
    kith_value *items;
    kith_value list = begin_list(self, table->count, &items);
    for (int i = 0; i < list.count; i++) {
        const kith_level_entry *entry = &table->entries[i];
        const kith_member members[] = {
            {"key", .value = kith_value_string(entry->key)},
            {"class", .value = kith_value_string(entry->entity)},
            {"config",
             .value = entry->state.kind == KITH_VALUE_MAP ? entry->state : kith_value_map(NULL, 0)},
        };
        items[i] = keep_map(self, members, KITH_COUNT_OF(members));
    }
    return list;
}

static kith_value describe_level(describer *self, const kith_level *level)
{
    const kith_value *scene = kith_value_find(&level->document, "scene");
    const kith_member markers[] = {
        {"spawn", .value = kith_value_string(level->spawns.property)},
        {"entity", .value = kith_value_string(level->entities.property)},
    };
    const kith_member members[] = {
        {"name", .value = kith_value_string(level->name)},
        {"scene", .value = scene && scene->kind == KITH_VALUE_STRING ? *scene : kith_value_null()},
        {"markers", .value = keep_map(self, markers, KITH_COUNT_OF(markers))},
        {"spawns", .value = describe_entries(self, &level->spawns)},
        {"entities", .value = describe_entries(self, &level->entities)},
    };
    return keep_map(self, members, KITH_COUNT_OF(members));
}

static kith_value describe(describer *self, const kith_registry *registry, const kith_level *level)
{
    kith_value *items;
    kith_value behaviors = begin_list(self, registry->behaviors.count, &items);
    for (int i = 0; i < behaviors.count; i++)
        items[i] = kith_value_string(registry->behaviors.items[i].name);
    kith_value classes = begin_list(self, registry->entries.count, &items);
    for (int i = 0; i < classes.count; i++)
        items[i] = describe_class(self, registry->entries.items[i]);
    const kith_member members[] = {
        {"format", .value = kith_value_integer(1)},
        {"level", .value = level ? describe_level(self, level) : kith_value_null()},
        {"behaviors", .value = behaviors},
        {"classes", .value = classes},
    };
    return keep_map(self, members, KITH_COUNT_OF(members));
}

static const char *text_at(const kith_value *map, const char *key)
{
    return kith_value_find(map, key)->as.string;
}

static void print_class(describer *self, const kith_value *described)
{
    const kith_value *fields = kith_value_find(described, "fields");
    printf("class %s\n", text_at(described, "name"));
    for (int i = 0; i < fields->count; i++) {
        const kith_value *field = &fields->as.items[i];
        const char *initial =
            kith_format_json(self->arena, kith_value_find(field, "default"), KITH_JSON_ONE_LINE);
        self->failed |= !initial;
        printf("  %s: %s = %s", text_at(field, "name"), text_at(field, "type"),
               initial ? initial : "");
        if (kith_value_find(field, "behavior")->kind == KITH_VALUE_STRING)
            printf("  (%s)", text_at(field, "behavior"));
        putchar('\n');
    }
}

static void print_plainly(describer *self, const kith_value *all)
{
    static const char *const tables[] = {"spawns", "entities"};
    const kith_value *behaviors = kith_value_find(all, "behaviors");
    const kith_value *classes = kith_value_find(all, "classes");
    fputs("behaviors:", stdout);
    for (int i = 0; i < behaviors->count; i++) printf(" %s", behaviors->as.items[i].as.string);
    putchar('\n');
    for (int i = 0; i < classes->count; i++) print_class(self, &classes->as.items[i]);
    for (int table = 0; table < KITH_COUNT_OF(tables); table++) {
        const kith_value *entries = kith_value_find(kith_value_find(all, "level"), tables[table]);
        for (int i = 0; entries && i < entries->count; i++)
            printf("%s.%s: %s\n", tables[table], text_at(&entries->as.items[i], "key"),
                   text_at(&entries->as.items[i], "class"));
    }
}

static bool print_description(kith_sim *sim, const kith_level *level, bool json)
{
    describer self = {kith_sim_arena(sim), false};
    kith_value all = describe(&self, kith_registry_of(sim), level);
    const char *text =
        json && !self.failed ? kith_format_json(self.arena, &all, KITH_JSON_INDENTED) : NULL;
    if (text) fputs(text, stdout);
    if (!json && !self.failed) print_plainly(&self, &all);
    if (!self.failed && (text || !json)) return true;
    fputs("error: out of memory\n", stderr);
    return false;
}

// The scene is not read: whoever asks may be about to export it for the first time.
static kith_status define(kith_sim *sim, const char *path, const char *assets, kith_level **level)
{
    kith_report *report = kith_sim_report(sim);
    kith_value document;
    KITH_TRY(kith_read_document(kith_sim_arena(sim), path, &document, report));
    if (!kith_value_find(&document, "name"))
        return kith_register_definition_file(kith_registry_of(sim), path, report);
    KITH_TRY(kith_level_read_without_scene(path, assets, NULL, report, level));
    KITH_TRY(kith_add_scene(sim));
    return kith_level_define(kith_scene_of(sim), *level);
}

int describe_command(int argc, char **argv)
{
    bool json = false;
    const char *game_path = NULL, *assets = NULL;
    const option options[] = {
        {.name = "--json", .help = "print JSON", .flag = &json},
        {"--game", "LIB", "load a game's behaviors from this library", .text = &game_path},
        {"--assets", "DIR", "the asset root (the level's folder)", .text = &assets},
        {0},
    };
    command_line line = {
        .usage = "kith describe [FILE] [--json] [--game LIB] [--assets DIR]",
        .summary = "Lists the behaviors, and each class with its fields, their types and their\n"
                   "defaults. FILE is a level, whose entries are listed too, or a file of\n"
                   "definitions. A level's scene need not exist yet.",
        .options = options,
        .most_operands = 1,
    };
    game_library game;
    if (!kith_parse_arguments(&line, argc, argv)) return line.exit_status;
    if (!kith_open_game(game_path, &game)) return EXIT_BAD_INPUT;
    kith_sim_def def = kith_default_sim_def();
    def.name = "describe";
    kith_sim *sim = kith_create_game_sim(&game, def);
    kith_level *level = NULL;
    bool printed =
        sim &&
        (line.operand_count == 0 || define(sim, line.operands[0], assets, &level) == KITH_OK) &&
        print_description(sim, level, json);
    kith_sim_destroy(sim);
    kith_level_destroy(level);
    kith_close_game(&game);
    return printed ? EXIT_GOOD : EXIT_BAD_INPUT;
}
