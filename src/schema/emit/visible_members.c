// The fields and operations of a behavior or a class, numbered as the core numbers them.
#include "core/registry/inheritance.h"
#include "schema/emit/generator.h"

// Finds the nearest comment. The name's place is that of `item` unless `item` itself declares it.
static void describe(const declaration *item, const kith_behavior *declarer, reachable *part)
{
    for (; declarer && !part->comment; declarer = declarer->base) {
        const declaration *owner = DECLARATION_OF(declarer, behavior);
        int count = part->operation ? owner->operations.count : owner->fields.count;
        for (int i = 0; i < count; i++) {
            const schema_name *name =
                part->operation ? &owner->operations.items[i].name : &owner->fields.items[i].name;
            if (!kith_streq(name->text, part->name.text)) continue;
            if (owner == item) part->name = *name;
            part->comment = part->operation ? owner->operations.items[i].comment
                                            : owner->fields.items[i].comment;
        }
    }
}

// An override repeats a name, and is reached by the first number that has it.
static void add(generator *gen, reachable_list *list, const declaration *item,
                const kith_behavior *declarer, reachable part)
{
    for (int i = 0; i < list->count; i++)
        if (kith_streq(list->items[i].name.text, part.name.text)) return;
    part.name.origin = item->name.origin;
    describe(item, declarer, &part);
    *SCHEMA_APPEND(gen->unit, list) = part;
}

reachable_list reachable_fields(generator *gen, const declaration *item)
{
    reachable_list list = {0};
    for (int i = 0; i < item->composition.field_count; i++) {
        const kith_composed_field *field = &item->composition.fields[i];
        add(gen, &list, item, field->declarer,
            (reachable){.number = i, .name.text = field->name, .type = field->type});
    }
    for (int i = 0; item->kind == DECLARES_BEHAVIOR && i < kith_total_fields(&item->behavior);
         i++) {
        const kith_field *field = kith_field_at(&item->behavior, i);
        add(gen, &list, item, &item->behavior,
            (reachable){.number = i, .name.text = field->name, .type = field->type});
    }
    return list;
}

reachable_list reachable_operations(generator *gen, const declaration *item)
{
    reachable_list list = {0};
    for (int i = 0; i < item->composition.operation_count; i++) {
        const kith_composed_operation *provided = &item->composition.operations[i];
        const kith_operation *operation = provided->operation;
        add(gen, &list, item, item->composition.parts[provided->part],
            (reachable){.number = i, .name.text = operation->name, .operation = operation});
    }
    for (int i = 0; item->kind == DECLARES_BEHAVIOR && i < kith_total_operations(&item->behavior);
         i++) {
        const kith_operation *operation = kith_operation_at(&item->behavior, i);
        add(gen, &list, item, &item->behavior,
            (reachable){.number = i, .name.text = operation->name, .operation = operation});
    }
    return list;
}
