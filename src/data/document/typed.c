#include "core/reflect/convert.h"
#include "core/reflect/types.h"
#include "core/reflect/validate.h"

#include <kith/document.h>

kith_status kith_read_typed(kith_arena *arena, const char *subject, const kith_type *type,
                            const kith_value *value, void *result, kith_report *report)
{
    if (!arena || !type || !value || !result)
        return KITH_FAIL(report, KITH_ERROR_MISUSE, NULL,
                         "kith_read_typed needs an arena, a type, a value and a result");
    const char *flaw = kith_type_error(type);
    if (flaw) return KITH_FAIL(report, KITH_ERROR_MISUSE, NULL, "kith_read_typed: %s", flaw);

    void *draft = kith_arena_allocate(arena, type->size);
    if (!draft) return KITH_OUT_OF_MEMORY(report);
    kith_path path = kith_path_root(report, subject, NULL);
    KITH_TRY(kith_decode(&(kith_converter){.arena = arena}, &path, type, value, draft));
    memcpy(result, draft, type->size);
    return KITH_OK;
}

kith_status kith_write_typed(kith_arena *arena, const kith_type *type, const void *data,
                             kith_value *value, kith_report *report)
{
    kith_path path = kith_path_root(report, type->name, NULL);
    KITH_TRY(kith_validate_cell(&path, type, data));
    if (kith_encode(&(kith_converter){.arena = arena}, type, data, value)) return KITH_OK;
    return KITH_OUT_OF_MEMORY(report);
}
