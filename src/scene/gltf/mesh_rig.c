// Reads what deforms a mesh: its vertices' joints and weights, and its morph targets.
#include "scene/gltf/reader.h"

#include "core/base/text.h"

#include <math.h>
#include <stdio.h>
#include <string.h>

typedef struct influence_arrays {
    const gltf_array *joints[KITH_INFLUENCE_SETS], *weights[KITH_INFLUENCE_SETS];
    int count;
} influence_arrays;

static kith_status find_influences(gltf_reader *reader, const gltf_object *attributes,
                                   int vertex_count, influence_arrays *found)
{
    char joints[32], weights[32];
    for (int set = 0;; set++) {
        snprintf(joints, sizeof joints, "JOINTS_%d", set);
        snprintf(weights, sizeof weights, "WEIGHTS_%d", set);
        if (!gltf_has(attributes, joints) && !gltf_has(attributes, weights)) return KITH_OK;
        if (set == KITH_INFLUENCE_SETS) break;
        KITH_TRY(GLTF_REQUIRE(attributes, joints, weights));
        KITH_TRY(kith_gltf_attribute(reader, attributes, joints, GLTF_JOINTS, vertex_count,
                                     &found->joints[set]));
        KITH_TRY(kith_gltf_attribute(reader, attributes, weights, GLTF_WEIGHTS, vertex_count,
                                     &found->weights[set]));
        found->count++;
    }
    GLTF_WARN(attributes, joints, KITH_ERROR_LIMIT,
              "left out, because a vertex follows at most %d joints", 4 * KITH_INFLUENCE_SETS);
    return KITH_OK;
}

// Exporters' weights add up to 1 only roughly. A vertex with none follows the first joint.
static kith_status read_vertex(const gltf_object *attributes, const influence_arrays *arrays,
                               size_t vertex, kith_influence *const *sets)
{
    double total = 0;
    for (int i = 0; i < 4 * arrays->count; i++)
        total += ((const float *)arrays->weights[i / 4]->items)[4 * vertex + i % 4];
    for (int i = 0; i < 4 * arrays->count; i++) {
        float joint = ((const float *)arrays->joints[i / 4]->items)[4 * vertex + i % 4];
        float weight = ((const float *)arrays->weights[i / 4]->items)[4 * vertex + i % 4];
        if (weight < 0)
            return GLTF_FAIL(attributes, NULL, KITH_ERROR_DAMAGED,
                             "vertex %zu has a negative weight", vertex);
        if (weight == 0) continue;
        if (!(joint >= 0 && joint < KITH_MAX_JOINTS) || joint != floorf(joint))
            return GLTF_FAIL(attributes, NULL, KITH_ERROR_DAMAGED,
                             "vertex %zu follows joint %g, which no skin can have", vertex,
                             (double)joint);
        sets[i / 4][vertex].joints[i % 4] = (uint16_t)joint;
        sets[i / 4][vertex].weights[i % 4] = (float)(weight / total);
    }
    if (total == 0) sets[0][vertex].weights[0] = 1;
    return KITH_OK;
}

static kith_status read_influences(gltf_reader *reader, const gltf_object *attributes,
                                   const influence_arrays *arrays, int vertex_count,
                                   kith_part_rig *part)
{
    kith_influence *sets[KITH_INFLUENCE_SETS] = {0};
    for (int i = 0; i == 0 || i < arrays->count; i++) {
        void *block;
        KITH_TRY(
            kith_gltf_allocate(reader, attributes, vertex_count * sizeof(kith_influence), &block));
        part->influences[i] = sets[i] = block;
    }
    for (size_t i = 0; i < (size_t)vertex_count; i++)
        KITH_TRY(read_vertex(attributes, arrays, i, sets));
    return KITH_OK;
}

// The mesh being read. Its parts often share one set of vertices, which is then read once.
typedef struct rigging {
    gltf_reader *reader;
    const gltf_object *object;
    const kith_mesh *mesh;
    const gltf_object *primitives; // beside the mesh's parts
    kith_part_rig *parts;
    kith_mesh_rig *rig;
    bool warned; // of a morph target's attributes
} rigging;

static bool repeats_vertices(const rigging *self, int part)
{
    return part > 0 && self->mesh->parts[part].positions == self->mesh->parts[part - 1].positions &&
           self->parts[part].influences[0] == self->parts[part - 1].influences[0];
}

// Counts the joints, or once there are boxes, fits each round its joint's vertices.
static void visit_influences(const rigging *self, kith_joint_box *boxes)
{
    for (int part = 0; part < self->mesh->part_count; part++) {
        const kith_mesh_part *vertices = &self->mesh->parts[part];
        if (repeats_vertices(self, part)) continue;
        for (int set = 0; set < KITH_INFLUENCE_SETS && self->parts[part].influences[set]; set++)
            for (int64_t i = 0; i < 4 * (int64_t)vertices->vertex_count; i++) {
                const kith_influence *influence = &self->parts[part].influences[set][i / 4];
                int joint = influence->joints[i % 4];
                if (joint >= self->rig->joint_count) self->rig->joint_count = joint + 1;
                if (boxes && influence->weights[i % 4] > 0)
                    kith_widen_box(&boxes[joint].low, &boxes[joint].high,
                                   vertices->positions[i / 4]);
            }
    }
}

static kith_status fit_joint_boxes(const rigging *self)
{
    void *block;
    visit_influences(self, NULL);
    KITH_TRY(kith_gltf_allocate(self->reader, self->object,
                                self->rig->joint_count * sizeof(kith_joint_box), &block));
    kith_joint_box *boxes = block;
    for (int i = 0; i < self->rig->joint_count; i++)
        boxes[i] =
            (kith_joint_box){{INFINITY, INFINITY, INFINITY}, {-INFINITY, -INFINITY, -INFINITY}};
    visit_influences(self, boxes);
    self->rig->joint_boxes = boxes;
    return KITH_OK;
}

static kith_status read_skinning(const rigging *self)
{
    bool skinned = false;
    for (int i = 0; i < self->mesh->part_count; i++) {
        const kith_value *attributes = kith_value_find(&self->primitives[i].map, "attributes");
        skinned |= kith_optional(attributes, "JOINTS_0") != NULL;
    }
    if (!skinned) return KITH_OK;

    influence_arrays previous = {0};
    for (int i = 0; i < self->mesh->part_count; i++) {
        int vertex_count = self->mesh->parts[i].vertex_count;
        gltf_object attributes;
        influence_arrays arrays = {0};
        KITH_TRY(kith_gltf_child(&self->primitives[i], "attributes", &attributes));
        KITH_TRY(find_influences(self->reader, &attributes, vertex_count, &arrays));
        if (arrays.count == 0)
            GLTF_WARN(&attributes, NULL, KITH_ERROR_MISSING,
                      "it has no JOINTS_0, as the rest of its mesh has, so it follows joint 0");
        if (arrays.count > 0 && memcmp(arrays.joints, previous.joints, sizeof arrays.joints) == 0 &&
            memcmp(arrays.weights, previous.weights, sizeof arrays.weights) == 0)
            self->parts[i] = self->parts[i - 1];
        else
            KITH_TRY(
                read_influences(self->reader, &attributes, &arrays, vertex_count, &self->parts[i]));
        previous = arrays;
    }
    return fit_joint_boxes(self);
}

static kith_status read_target(gltf_reader *reader, const gltf_object *object, int vertex_count,
                               kith_morph_target *target, kith_vec3 *reach)
{
    const gltf_array *positions, *normals;
    KITH_TRY(
        kith_gltf_attribute(reader, object, "POSITION", GLTF_POSITIONS, vertex_count, &positions));
    KITH_TRY(
        kith_gltf_attribute(reader, object, "NORMAL", GLTF_NORMAL_OFFSETS, vertex_count, &normals));
    *target =
        (kith_morph_target){positions ? positions->items : NULL, normals ? normals->items : NULL};
    if (positions) {
        kith_vec3 unused = {0};
        kith_widen_box(&unused, reach, positions->high);
        kith_widen_box(&unused, reach, kith_vec3_scale(positions->low, -1));
    }
    return KITH_OK;
}

// One warning for the mesh, whose targets may be hundreds.
static void warn_of_other_attributes(rigging *self, const gltf_object *target)
{
    for (int i = 0; !self->warned && i < target->map.count; i++) {
        const char *key = target->map.as.members[i].key;
        self->warned = !kith_streq(key, "POSITION") && !kith_streq(key, "NORMAL");
        if (self->warned)
            GLTF_WARN(target, key, KITH_ERROR_UNSUPPORTED,
                      "left out, because morph targets change only positions and normals");
    }
}

static kith_status count_targets(const rigging *self)
{
    for (int i = 0; i < self->mesh->part_count; i++) {
        gltf_list list;
        KITH_TRY(kith_gltf_objects(&self->primitives[i], "targets", &list));
        if (list.count > KITH_MAX_MORPH_TARGETS)
            return GLTF_FAIL(&self->primitives[i], "targets", KITH_ERROR_LIMIT,
                             "%d morph targets are more than the limit of %d", list.count,
                             KITH_MAX_MORPH_TARGETS);
        if (list.count == 0) continue;
        if (self->rig->target_count > 0 && list.count != self->rig->target_count)
            return GLTF_FAIL(&self->primitives[i], "targets", KITH_ERROR_DAMAGED,
                             "it has %d, but an earlier primitive of the mesh has %d", list.count,
                             self->rig->target_count);
        self->rig->target_count = list.count;
    }
    return KITH_OK;
}

static kith_status read_morphing(rigging *self)
{
    KITH_TRY(count_targets(self));
    int count = self->rig->target_count;
    if (count == 0) return KITH_OK;
    float *weights = KITH_NEW(self->reader->arena, float, count);
    kith_vec3 *reach = KITH_NEW(self->reader->arena, kith_vec3, count);
    if (!weights || !reach) return KITH_OUT_OF_MEMORY(self->reader->report);
    self->rig->weights = weights;
    self->rig->target_reach = reach;
    KITH_TRY(kith_gltf_numbers(self->object, "weights", count, weights));

    for (int i = 0; i < self->mesh->part_count; i++) {
        gltf_list list;
        void *block;
        KITH_TRY(kith_gltf_objects(&self->primitives[i], "targets", &list));
        KITH_TRY(kith_gltf_allocate(self->reader, self->object, count * sizeof(kith_morph_target),
                                    &block));
        kith_morph_target *targets = block;
        self->parts[i].targets = targets;
        for (int j = 0; j < list.count; j++) {
            gltf_object target = kith_gltf_item(&list, j);
            KITH_TRY(read_target(self->reader, &target, self->mesh->parts[i].vertex_count,
                                 &targets[j], &reach[j]));
            warn_of_other_attributes(self, &target);
        }
    }
    return KITH_OK;
}

kith_status kith_gltf_read_mesh_rig(gltf_reader *reader, const gltf_object *object,
                                    const kith_mesh *mesh, const gltf_object *primitives,
                                    kith_mesh_rig *rig)
{
    kith_part_rig *parts = KITH_NEW(reader->arena, kith_part_rig, mesh->part_count);
    if (!parts) return KITH_OUT_OF_MEMORY(reader->report);
    rigging self = {reader, object, mesh, primitives, parts, rig, false};
    rig->parts = parts;
    KITH_TRY(read_skinning(&self));
    return read_morphing(&self);
}
