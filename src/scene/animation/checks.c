// Refuses a spawn, or a class, that names a model, a clip or a bone which is not there.
#include "scene/animation/animation.h"

typedef struct name_check {
    const kith_path *path;
    const kith_pending_spawn *newcomer;
    const kith_entry *entry;
    const kith_composition *composition;
    kith_pose_layout layout;
} name_check;

// Where the field was given: in the spawn's state, or else among the class's defaults.
static const kith_value *written_field(const name_check *check, const char *name)
{
    const kith_value *given = kith_value_find(check->newcomer->state, name);
    return given ? given
                 : kith_value_find(kith_value_find(&check->entry->written, "defaultState"), name);
}

static kith_status find_subject(kith_animation *animation, const kith_pending_spawn *newcomer,
                                kith_subject *subject)
{
    const char *adopted = kith_cell_str(newcomer->fields[KITH_FIELD_NODE_NAME]);
    if (*adopted) {
        *subject =
            kith_subject_of(animation, kith_level_first_named(animation->scene->level, adopted));
        return KITH_OK;
    }
    kith_figure *figure;
    KITH_TRY(kith_class_figure(animation, kith_summarize_archetype(newcomer->archetype).entry,
                               &figure, kith_sim_report(animation->sim)));
    *subject = figure ? (kith_subject){figure->model, figure, figure->root} : (kith_subject){0};
    return KITH_OK;
}

static kith_status check_clip(const name_check *check, const kith_subject *subject,
                              kith_pose_field which)
{
    int field = check->layout.fields[which];
    const char *name = kith_cell_str(check->newcomer->fields[field]);
    kith_path path = kith_path_key(check->path, check->composition->fields[field].name);
    const kith_value *written = *name ? written_field(check, path.key) : NULL;
    const kith_origin *origin = written ? written->origin : NULL;
    KITH_TRY(kith_require_clip(subject, &path, origin, name));
    if (*name && subject->model && !subject->figure &&
        !kith_clip_moves(subject->model, kith_find_clip(subject, name), subject->root))
        KITH_WARN_AT(
            &path, KITH_ERROR_VALUE, origin,
            "\"%.100s\" moves nothing at or below \"%.100s\"; for a rig, adopt its armature", name,
            subject->model->nodes[subject->root].name);
    return KITH_OK;
}

static kith_status check_animator(const name_check *check, const kith_subject *subject)
{
    if (check->layout.fields[KITH_POSE_CLIP] < 0) return KITH_OK;
    KITH_TRY(check_clip(check, subject, KITH_POSE_CLIP));
    KITH_TRY(check_clip(check, subject, KITH_POSE_LAYER_CLIP));

    const kith_str_list *bones =
        check->newcomer->fields[check->layout.fields[KITH_POSE_LAYER_BONES]];
    if (bones->count == 0) return KITH_OK;
    kith_path list = kith_path_key(check->path, "layerBones");
    const kith_value *written = written_field(check, list.key);
    if (bones->count > KITH_MAX_LAYER_BONES)
        return KITH_FAIL_AT(&list, KITH_ERROR_LIMIT, written ? written->origin : NULL,
                            "more than the limit of %d bones; each takes in all below it",
                            KITH_MAX_LAYER_BONES);
    for (int i = 0; i < bones->count; i++) {
        kith_path path = kith_path_index(&list, i);
        const kith_value *item = kith_value_at(written, i);
        KITH_TRY(kith_require_bone(subject, &path, item ? item->origin : NULL,
                                   kith_cell_str(&bones->items[i])));
    }
    return KITH_OK;
}

// With no parent yet, there is nothing to check it against.
static kith_status check_socket(kith_animation *animation, const name_check *check)
{
    const kith_pending_spawn *newcomer = check->newcomer;
    kith_entity parent = *(const kith_entity *)newcomer->fields[KITH_FIELD_PARENT];
    int field = check->layout.fields[KITH_POSE_SOCKET];
    if (field < 0 || parent == KITH_NONE) return KITH_OK;
    kith_subject subject = kith_subject_of(animation, kith_node_of(animation->scene, parent));
    kith_path path = kith_path_key(check->path, "socket");
    const kith_value *written = written_field(check, path.key);
    return kith_require_bone(&subject, &path, written ? written->origin : NULL,
                             kith_cell_str(newcomer->fields[field]));
}

kith_status kith_check_animated_spawn(void *animation, const kith_path *path,
                                      const kith_pending_spawn *newcomer)
{
    kith_archetype_summary summary = kith_summarize_archetype(newcomer->archetype);
    const kith_pose_layout *layout = kith_pose_layout_of(animation, newcomer->archetype);
    if (!layout->any && !summary.entry->definition.model) return KITH_OK;
    name_check check = {path, newcomer, summary.entry, summary.composition, *layout};
    kith_subject subject;
    KITH_TRY(find_subject(animation, newcomer, &subject));
    KITH_TRY(check_animator(&check, &subject));
    return check_socket(animation, &check);
}

// As if the entity were being spawned with the fields that it has.
static kith_status as_newcomer(const kith_sim *sim, const kith_path *path, kith_entity entity,
                               kith_pending_spawn *newcomer)
{
    int count = kith_composition_of(sim, entity)->field_count;
    kith_arena_reset(kith_sim_scratch(sim));
    const void **fields = KITH_NEW(kith_sim_scratch(sim), const void *, count);
    if (!fields) return KITH_OUT_OF_MEMORY(path->report);
    for (int i = 0; i < count; i++) fields[i] = kith_stored_field(sim, entity, i);
    *newcomer = (kith_pending_spawn){.archetype = kith_archetype_of(sim, entity), .fields = fields};
    return KITH_OK;
}

kith_status kith_check_socket(kith_scene *scene, const kith_path *path, kith_entity entity,
                              const kith_value *state)
{
    const kith_sim *sim = scene->sim;
    const kith_pose_layout *layout =
        kith_pose_layout_of(scene->animation, kith_archetype_of(sim, entity));
    if (!layout->any) return KITH_OK;
    kith_pending_spawn newcomer;
    KITH_TRY(as_newcomer(sim, path, entity, &newcomer));
    newcomer.state = state;
    name_check check = {path, &newcomer, kith_entry_of(sim, entity),
                        kith_composition_of(sim, entity), *layout};
    return check_socket(scene->animation, &check);
}

kith_status kith_check_animated_entity(kith_scene *scene, const kith_path *path, kith_entity entity)
{
    kith_pending_spawn newcomer;
    KITH_TRY(as_newcomer(scene->sim, path, entity, &newcomer));
    return kith_check_animated_spawn(scene->animation, path, &newcomer);
}

static kith_status check_class(kith_scene *scene, const kith_entry *entry)
{
    if (!entry->definition.model) return KITH_OK;
    kith_archetype *archetype;
    KITH_TRY(kith_require_archetype(scene->sim, entry, entry->definition.behaviors,
                                    entry->definition.behavior_count, NULL, &archetype));
    kith_path path = kith_path_root(kith_sim_report(scene->sim), entry->key, NULL);
    // Which node it would adopt is for a spawn to check.
    if (*kith_cell_str(entry->defaults[KITH_FIELD_NODE_NAME])) return KITH_OK;
    return kith_check_animated_spawn(
        scene->animation, &path,
        &(kith_pending_spawn){.archetype = archetype, .fields = entry->defaults});
}

kith_status kith_check_class_models(kith_scene *scene, int first, int end)
{
    kith_status status = KITH_OK;
    for (int i = first; i < end; i++)
        if (!kith_keep_going(kith_sim_report(scene->sim), &status,
                             check_class(scene, kith_registry_of(scene->sim)->entries.items[i])))
            break;
    return status;
}
