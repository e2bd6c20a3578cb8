// Reads meshes as triangle lists.
#include "scene/gltf/reader.h"

// The modes between points and triangles are lines.
enum { POINTS = 0, TRIANGLES = 4, TRIANGLE_STRIP = 5, TRIANGLE_FAN = 6 };

// Which of the primitive's vertices, in its own order, is a corner of a triangle.
static uint32_t corner_of(int mode, uint32_t triangle, uint32_t corner)
{
    if (mode == TRIANGLES) return 3 * triangle + corner;
    if (mode == TRIANGLE_FAN) return corner == 2 ? 0 : triangle + corner + 1;
    // Every other triangle of a strip is turned over, so that they all face one way.
    return triangle + (corner > 0 && triangle % 2 ? 3 - corner : corner);
}

static kith_status count_triangles(gltf_reader *reader, const gltf_object *primitive, int mode,
                                   int corner_count, int *count)
{
    if (mode == TRIANGLES && corner_count % 3 != 0)
        return GLTF_FAIL(primitive, NULL, KITH_ERROR_DAMAGED,
                         "%d vertices do not make whole triangles", corner_count);
    *count = mode == TRIANGLES ? corner_count / 3 : corner_count < 3 ? 0 : corner_count - 2;
    reader->triangle_count += *count;
    if (reader->triangle_count > GLTF_MAX_TRIANGLES)
        return GLTF_FAIL(primitive, NULL, KITH_ERROR_LIMIT,
                         "the meshes pass the limit of %d triangles", GLTF_MAX_TRIANGLES);
    return KITH_OK;
}

static kith_status read_triangles(gltf_reader *reader, const gltf_object *primitive, int mode,
                                  kith_mesh_part *part)
{
    const gltf_array *indices;
    KITH_TRY(kith_gltf_array(reader, primitive, "indices", GLTF_INDICES, &indices));
    if (indices && indices->count > 0 && indices->largest_index >= (uint32_t)part->vertex_count)
        return GLTF_FAIL(primitive, "indices", KITH_ERROR_DAMAGED,
                         "the index %u is past the primitive's %d vertices",
                         (unsigned)indices->largest_index, part->vertex_count);
    KITH_TRY(count_triangles(reader, primitive, mode, indices ? indices->count : part->vertex_count,
                             &part->triangle_count));
    const uint32_t *order = indices ? indices->items : NULL;
    part->indices = order;
    if (order && mode == TRIANGLES) return KITH_OK;

    void *block;
    uint32_t corner_count = 3 * (uint32_t)part->triangle_count;
    KITH_TRY(kith_gltf_allocate(reader, primitive, corner_count * sizeof(uint32_t), &block));
    uint32_t *corners = block;
    for (uint32_t i = 0; i < corner_count; i++) {
        uint32_t vertex = corner_of(mode, i / 3, i % 3);
        corners[i] = order ? order[vertex] : vertex;
    }
    part->indices = corners;
    return KITH_OK;
}

// Adds a part to the mesh, unless the primitive has no triangles.
static kith_status read_primitive(gltf_reader *reader, const gltf_object *primitive,
                                  kith_mesh *mesh, kith_mesh_part *parts)
{
    int mode = TRIANGLES;
    gltf_object attributes;
    const gltf_array *positions;
    KITH_TRY(kith_gltf_integer(primitive, "mode", 0, TRIANGLE_FAN, &mode));
    if (mode < TRIANGLES) {
        GLTF_WARN(primitive, "mode", KITH_ERROR_UNSUPPORTED, "left out, because it is made of %s",
                  mode == POINTS ? "points" : "lines");
        return KITH_OK;
    }
    KITH_TRY(GLTF_REQUIRE(primitive, "attributes"));
    KITH_TRY(kith_gltf_child(primitive, "attributes", &attributes));
    KITH_TRY(kith_gltf_array(reader, &attributes, "POSITION", GLTF_POSITIONS, &positions));
    if (!positions) {
        GLTF_WARN(&attributes, NULL, KITH_ERROR_MISSING, "left out, because it has no POSITION");
        return KITH_OK;
    }

    kith_mesh_part part = {.positions = positions->items, .vertex_count = positions->count};
    KITH_TRY(read_triangles(reader, primitive, mode, &part));
    KITH_TRY(kith_gltf_read_shading(reader, primitive, &attributes, &part));
    if (part.triangle_count == 0) return KITH_OK;
    if (mesh->part_count == 0) mesh->low = mesh->high = positions->low;
    kith_widen_box(&mesh->low, &mesh->high, positions->low);
    kith_widen_box(&mesh->low, &mesh->high, positions->high);
    parts[mesh->part_count++] = part;
    return KITH_OK;
}

static kith_status read_mesh(gltf_reader *reader, int index, kith_mesh *mesh)
{
    gltf_object object = kith_gltf_item(&reader->lists.meshes, index);
    gltf_list primitives;
    KITH_TRY(kith_gltf_keep_labels(reader, &object, &mesh->name, &mesh->extras));
    KITH_TRY(GLTF_REQUIRE(&object, "primitives"));
    KITH_TRY(kith_gltf_objects(&object, "primitives", &primitives));
    kith_mesh_part *parts = KITH_NEW(reader->arena, kith_mesh_part, primitives.count);
    gltf_object *sources = KITH_NEW(reader->scratch, gltf_object, primitives.count);
    if (!parts || !sources) return KITH_OUT_OF_MEMORY(reader->report);
    mesh->parts = parts;

    int64_t triangles_before = reader->triangle_count;
    for (int i = 0; i < primitives.count; i++) {
        sources[mesh->part_count] = kith_gltf_item(&primitives, i);
        KITH_TRY(read_primitive(reader, &sources[mesh->part_count], mesh, parts));
    }
    reader->mesh_triangles[index] = reader->triangle_count - triangles_before;
    if (reader->model->rig_damage) return KITH_OK;
    kith_report outer;
    kith_gltf_begin_rigs(reader, &outer);
    return kith_gltf_end_rigs(
        reader, &outer,
        kith_gltf_read_mesh_rig(reader, &object, mesh, sources, &reader->rigs[index]));
}

kith_status kith_gltf_read_meshes(gltf_reader *reader)
{
    int count = reader->lists.meshes.count;
    kith_mesh *meshes = KITH_NEW(reader->arena, kith_mesh, count);
    reader->mesh_triangles = KITH_NEW(reader->scratch, int64_t, count);
    reader->rigs = KITH_NEW(reader->arena, kith_mesh_rig, count);
    if (!meshes || !reader->mesh_triangles || !reader->rigs)
        return KITH_OUT_OF_MEMORY(reader->report);
    for (int i = 0; i < count; i++) KITH_TRY(read_mesh(reader, i, &meshes[i]));
    reader->model->meshes = meshes;
    reader->model->mesh_count = count;
    return KITH_OK;
}
