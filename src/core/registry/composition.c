// The half of the checker that looks at behaviors together.
#include "core/registry/composition.h"

#include "core/base/text.h"
#include "core/reflect/types.h"
#include "core/registry/inheritance.h"

typedef struct composer {
    const kith_checker *checker;
    const kith_class *entity_class;
    kith_composition *result;
} composer;

static const kith_str_list no_tags = {NULL, 0};
static const bool enabled = true;
static const kith_vec3 zero_position = {0, 0, 0};
static const kith_quat identity = {0, 0, 0, 1};
static const kith_entity no_parent = KITH_NONE;
static const char *const no_node_name = "";

static const kith_composed_field standard_fields[KITH_NODE_FIELD_COUNT] = {
    [KITH_FIELD_TAGS] = {"tags", &kith_type_str_list, &no_tags, NULL},
    [KITH_FIELD_ENABLED] = {"enabled", &kith_type_bool, &enabled, NULL},
    [KITH_FIELD_POSITION] = {"position", &kith_type_vec3, &zero_position, NULL},
    [KITH_FIELD_ROTATION] = {"rotation", &kith_type_quat, &identity, NULL},
    [KITH_FIELD_PARENT] = {"parentID", &kith_type_entity, &no_parent, NULL},
    [KITH_FIELD_NODE_NAME] = {"nodeName", &kith_type_str, &no_node_name, NULL},
};

// Points at the behavior's place in the class's list, or failing that at the class.
static const kith_origin *locate_part(const composer *self, int part)
{
    int index = part - (self->entity_class->own != NULL);
    const kith_origin *origin =
        index >= 0 ? kith_origin_of_item(self->checker, &self->entity_class->behaviors[index])
                   : NULL;
    return origin ? origin : kith_origin_of_item(self->checker, self->entity_class);
}

#define REFUSE(self, part, format, ...)                                                            \
    KITH_FAIL((self)->checker->report, KITH_ERROR_COMPOSITION, locate_part(self, part),            \
              "%s: " format, (self)->entity_class->name, __VA_ARGS__)

static bool excludes(const kith_behavior *behavior, const kith_behavior *other)
{
    for (; behavior; behavior = behavior->base)
        for (int i = 0; i < behavior->exclude_count; i++)
            if (kith_descends_from(other, behavior->excludes[i])) return true;
    return false;
}

static kith_status check_conflicts(const composer *self, int part)
{
    const kith_behavior *later = self->result->parts[part];
    for (int i = 0; i < part; i++) {
        const kith_behavior *earlier = self->result->parts[i];
        if (earlier == later) return REFUSE(self, part, "behavior %s is there twice", later->name);
        for (int turn = 0; turn < 2; turn++) {
            const kith_behavior *one = turn ? earlier : later;
            const kith_behavior *other = turn ? later : earlier;
            if (kith_descends_from(one, other))
                return REFUSE(self, part, "behavior %s is there twice, because %s extends it",
                              other->name, one->name);
            if (excludes(one, other))
                return REFUSE(self, part, "%s excludes %s", one->name, other->name);
        }
    }
    return KITH_OK;
}

static bool is_borrowed(const kith_behavior *behavior, const kith_field *field)
{
    for (; behavior; behavior = behavior->base)
        for (int i = 1; i <= behavior->borrowed_count && i <= behavior->field_count; i++)
            if (field == &behavior->fields[behavior->field_count - i]) return true;
    return false;
}

static kith_status add_field(const composer *self, int part, const kith_field *field)
{
    kith_composition *result = self->result;
    const kith_behavior *behavior = result->parts[part];
    int number = kith_composition_field(result, field->name);
    if (number < 0) {
        if (result->field_count == KITH_MAX_FIELDS)
            return KITH_FAIL(self->checker->report, KITH_ERROR_LIMIT, locate_part(self, part),
                             "%s: more than the limit of %d fields", self->entity_class->name,
                             KITH_MAX_FIELDS);
        number = result->field_count++;
        result->fields[number] = (kith_composed_field){.name = field->name, .type = field->type};
    }

    kith_composed_field *shared = &result->fields[number];
    if (!kith_type_equal(shared->type, field->type)) {
        const char *owner = number < KITH_PLAIN_FIELD_COUNT ? "every entity" : "a node entity";
        return REFUSE(self, part, "field \"%s\" has two types: %s in %s, and %s in %s", field->name,
                      kith_type_phrase(shared->type).text,
                      shared->declarer ? shared->declarer->name : owner,
                      kith_type_phrase(field->type).text, behavior->name);
    }
    bool borrowed = is_borrowed(behavior, field);
    if (!borrowed || !shared->initial) shared->initial = field->initial;
    if (borrowed) return KITH_OK;
    if (!shared->declarer) shared->declarer = behavior;
    return KITH_OK;
}

static kith_status add_fields(const composer *self, int part)
{
    const kith_behavior *behavior = self->result->parts[part];
    for (int i = 0; i < kith_total_fields(behavior); i++)
        KITH_TRY(add_field(self, part, kith_field_at(behavior, i)));
    return KITH_OK;
}

static kith_status add_operations(const composer *self, int part)
{
    kith_composition *result = self->result;
    const kith_behavior *behavior = result->parts[part];
    for (int i = 0; i < kith_total_operations(behavior); i++) {
        const kith_operation *operation =
            kith_inherited_operation(behavior, kith_operation_at(behavior, i)->name);
        if (operation->needed) continue;
        int number = kith_composition_operation(result, operation->name);
        if (number < 0)
            result->operations[result->operation_count++] =
                (kith_composed_operation){operation, part};
        else if (result->operations[number].part != part)
            return REFUSE(self, part, "both %s and %s provide operation \"%s\"",
                          result->parts[result->operations[number].part]->name, behavior->name,
                          operation->name);
    }
    return KITH_OK;
}

static kith_status check_need(const composer *self, int part, const kith_operation *need)
{
    const kith_composition *result = self->result;
    const char *name = result->parts[part]->name;
    int number = kith_composition_operation(result, need->name);
    if (number < 0) {
        kith_suggestion suggestion = {.written = need->name};
        for (int i = 0; i < result->operation_count; i++)
            kith_suggest(&suggestion, result->operations[i].operation->name);
        return REFUSE(self, part, "%s needs %s, which no behavior provides%s", name,
                      kith_describe_signature(need).text, kith_suggestion_text(&suggestion));
    }
    const kith_composed_operation *provided = &result->operations[number];
    if (kith_same_signature(need, provided->operation)) return KITH_OK;
    return REFUSE(self, part, "%s needs %s, but %s provides %s", name,
                  kith_describe_signature(need).text, result->parts[provided->part]->name,
                  kith_describe_signature(provided->operation).text);
}

static kith_status check_use(const composer *self, int part, const kith_behavior *used)
{
    for (int i = 0; i < self->result->part_count; i++)
        if (kith_descends_from(self->result->parts[i], used)) return KITH_OK;
    return REFUSE(self, part, "%s uses %s, which the entity must have too",
                  self->result->parts[part]->name, used ? used->name : "(null)");
}

static kith_status check_needs(const composer *self, int part)
{
    const kith_behavior *behavior = self->result->parts[part];
    for (const kith_behavior *ancestor = behavior; ancestor; ancestor = ancestor->base)
        for (int i = 0; i < ancestor->use_count; i++)
            KITH_TRY(check_use(self, part, ancestor->uses[i]));
    for (int i = 0; i < kith_total_operations(behavior); i++) {
        const kith_operation *operation = kith_operation_at(behavior, i);
        if (operation->needed) KITH_TRY(check_need(self, part, operation));
    }
    return KITH_OK;
}

static kith_status add_part(const composer *self, int part)
{
    KITH_TRY(check_conflicts(self, part));
    // Operations go in even if a field is wrong, so that no need is then reported as unmet.
    kith_status status = add_operations(self, part);
    if (kith_keep_going(self->checker->report, &status, status))
        kith_keep_going(self->checker->report, &status, add_fields(self, part));
    return status;
}

static bool begin(const kith_class *entity_class, kith_arena *arena, kith_composition *result)
{
    *result = (kith_composition){
        .parts = KITH_NEW(arena, const kith_behavior *, entity_class->behavior_count + 1),
        .field_count = entity_class->node ? KITH_NODE_FIELD_COUNT : KITH_PLAIN_FIELD_COUNT,
    };
    if (!result->parts) return false;
    if (entity_class->own) result->parts[result->part_count++] = entity_class->own;
    for (int i = 0; i < entity_class->behavior_count; i++)
        result->parts[result->part_count++] = entity_class->behaviors[i];

    int fields = result->field_count;
    int operations = 0;
    for (int i = 0; i < result->part_count; i++) {
        fields += kith_total_fields(result->parts[i]);
        operations += kith_total_operations(result->parts[i]);
    }
    result->fields = KITH_NEW(arena, kith_composed_field, fields);
    result->operations = KITH_NEW(arena, kith_composed_operation, operations);
    if (!result->fields || !result->operations) return false;
    memcpy(result->fields, standard_fields, (size_t)result->field_count * sizeof *result->fields);
    return true;
}

kith_status kith_compose(const kith_checker *checker, const kith_class *entity_class,
                         kith_arena *arena, kith_composition *composition)
{
    composer self = {checker, entity_class, composition};
    if (entity_class->behavior_count > KITH_MAX_BEHAVIORS)
        return KITH_FAIL(
            checker->report, KITH_ERROR_LIMIT, kith_origin_of_item(checker, entity_class),
            "%s: more than the limit of %d behaviors", entity_class->name, KITH_MAX_BEHAVIORS);
    if (entity_class->own && kith_inherited_hooks(entity_class->own).batch)
        return REFUSE(&self, 0, "%s", "a class cannot have a batch hook; put it in a behavior");
    if (entity_class->global &&
        (entity_class->node || !entity_class->own || entity_class->own->base))
        return REFUSE(&self, 0, "%s", "a global needs fields of its own, and cannot have a node");
    if (!begin(entity_class, arena, composition)) return KITH_OUT_OF_MEMORY(checker->report);

    kith_status status = KITH_OK;
    for (int part = 0; part < composition->part_count; part++)
        if (!kith_keep_going(checker->report, &status, add_part(&self, part))) return status;
    for (int part = 0; part < composition->part_count; part++)
        if (!kith_keep_going(checker->report, &status, check_needs(&self, part))) return status;
    return status;
}

int kith_composition_field(const kith_composition *composition, const char *name)
{
    for (int i = 0; i < composition->field_count; i++)
        if (kith_streq(composition->fields[i].name, name)) return i;
    return -1;
}

int kith_composition_operation(const kith_composition *composition, const char *name)
{
    for (int i = 0; i < composition->operation_count; i++)
        if (kith_streq(composition->operations[i].operation->name, name)) return i;
    return -1;
}
