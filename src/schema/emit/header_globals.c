// What the header gives a global: its accessors, and a struct of all its fields.
#include "schema/emit/generator.h"

static void put_accessors(generator *gen, const declaration *item, const field_syntax *field,
                          const kith_type *type)
{
    const char *name = item->c_name;
    int number = kith_composition_field(&item->composition, field->name.text);
    const char *getter = claim_name(gen, (name_use){item, "field", &field->name},
                                    TEXT(gen, "%s_%s", name, field->name.text));
    const char *setter = claim_name(gen, (name_use){item, "the setter of field", &field->name},
                                    TEXT(gen, "%s_set_%s", name, field->name.text));
    put_comment(gen, "", field->comment);
    PUT(gen, "static inline %s(kith_sim *sim)\n{\n", c_declare(gen, type, getter));
    PUT(gen, "    return *(%s const *)kith_read_global(sim, &%s_class, %d);\n}\n\n",
        c_type(gen, type), name, number);
    PUT(gen, "static inline void %s(kith_sim *sim, %s)\n{\n", setter,
        c_declare(gen, type, "value"));
    PUT(gen, "    kith_write_global(sim, &%s_class, %d, &value);\n}\n\n", name, number);
}

void put_global(generator *gen, const declaration *item)
{
    const char *name = claim_type(gen, (name_use){.owner = item}, item->c_name);
    put_comment(gen, "", item->comment);
    PUT(gen, "typedef struct %s {\n", name);
    for (int i = 0; i < item->fields.count; i++) {
        const schema_name *field = &item->fields.items[i].name;
        const char *member = claim_member(gen, (name_use){item, "field", field}, name, field->text);
        PUT(gen, "    %s;\n", c_declare(gen, item->behavior.fields[i].type, member));
    }
    PUT(gen, "} %s;\n\nextern const kith_class %s;\n\n", name, own_name(gen, item, "_class"));
    for (int i = 0; i < item->fields.count; i++)
        put_accessors(gen, item, &item->fields.items[i], item->behavior.fields[i].type);

    PUT(gen, "// A copy of all of it. Strings and lists are borrowed.\n");
    PUT(gen, "static inline %s %s(kith_sim *sim)\n{\n    %s kith_gen_all = {\n", name,
        own_name(gen, item, "_get"), c_declared_type(gen, item));
    for (int i = 0; i < item->fields.count; i++)
        PUT(gen, "        %s_%s(sim),\n", name, item->fields.items[i].name.text);
    PUT(gen, "    };\n    return kith_gen_all;\n}\n\n");
}
