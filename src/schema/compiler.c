#include "schema/compiler.h"

#include "schema/emit/generator.h"

// Every file's header is written, for the names that it claims. The last is the one asked for.
static kith_status generate(compilation *unit, kith_compiled_schema *result)
{
    kith_buffer text = {0};
    generator gen = {.unit = unit, .out = &text};
    name_list inputs = {0};
    for (int i = 0; i < unit->files.count; i++) {
        gen.file = unit->files.items[i];
        kith_status status = put_header(&gen);
        result->header = schema_keep(unit, &text);
        KITH_TRY(status);
        if (!gen.file->module || gen.file->number == 0)
            *SCHEMA_APPEND(unit, &inputs) = gen.file->identity;
    }
    KITH_TRY(check_claims(&gen));
    put_source(&gen);
    result->source = schema_keep(unit, &text);
    result->stem = unit->opened.items[0]->stem;
    result->inputs = inputs.items;
    result->input_count = inputs.count;
    return KITH_OK;
}

kith_status kith_compile_schema(const char *path, bool module, kith_arena *arena,
                                kith_compiled_schema *result, kith_report *report)
{
    compilation unit = {.arena = arena,
                        .report = report,
                        .registry = schema_need(kith_registry_create_empty(NULL))};
    kith_status status = schema_load(&unit, path, module);
    if (status == KITH_OK) status = schema_resolve(&unit);
    if (status == KITH_OK) status = generate(&unit, result);
    kith_registry_destroy(unit.registry);
    return status;
}

kith_status kith_check_schema_file(const char *path, kith_report *report)
{
    kith_arena *arena = schema_need(kith_arena_create(NULL));
    kith_compiled_schema ignored;
    kith_status status = kith_compile_schema(path, false, arena, &ignored, report);
    kith_arena_destroy(arena);
    return status;
}
