#include "core/registry/mesh_config.h"

#include "core/base/text.h"
#include "core/reflect/value.h"
#include "core/reflect/value_reader.h"

#include <stdio.h>

enum { MAX_PARAMS = 13, MAX_DIVISIONS = 512, MAX_ICOSPHERE_DIVISIONS = 128, MAX_WINDINGS = 32 };
enum { LONGEST = 1000000, BRIGHTEST = 1000000, MAX_GEODESIC_STEPS = 64 };

typedef enum param_type {
    LENGTH,
    LENGTH_OR_ZERO,
    COORDINATE,
    SHARE,
    WHOLE,
    FLAG,
    GRID,
    DIRECTION
} param_type;

// A param with no `place`, such as `size`, is the default of those that name it as their `general`,
// and is listed before them. If none names it, it is accepted and has no effect on the shape.
typedef struct param {
    const char *name;
    param_type type;
    size_t place; // in a kith_mesh_config
    float initial;
    int low, high; // of a whole number
    const char *general;
} param;

typedef struct primitive {
    const char *name;
    kith_mesh_kind kind;
    param params[MAX_PARAMS];
} primitive;

#define PLACE(member) .place = offsetof(kith_mesh_config, as.member)
// clang-format off
#define GENERAL(key) {key, LENGTH, .initial = 1}
#define AXIS(key, member, from) {key, LENGTH, PLACE(member), .general = (from)}
#define SIZE(key, member, value) {key, LENGTH, PLACE(member), .initial = (value)}
#define RANGE(key, member, value, least, most) \
    {key, WHOLE, PLACE(member), .initial = (value), .low = (least), .high = (most)}
#define COUNT(key, member, value, least) RANGE(key, member, value, least, MAX_DIVISIONS)
#define ANY_COUNT(key, value) {key, WHOLE, .initial = (value), .low = 1, .high = MAX_DIVISIONS}
#define COUNT_FROM(key, member, from) \
    {key, WHOLE, PLACE(member), .low = 1, .high = MAX_DIVISIONS, .general = (from)}
#define PART(key, member) {key, SHARE, PLACE(member), .initial = 1}
#define FLAT(member) {"flat", FLAG, PLACE(member), .initial = 1}
// NOLINTBEGIN(bugprone-macro-parentheses): a member's name cannot have them
#define SIZES(shape) \
    GENERAL("size"), \
    AXIS("sizeX", shape.size.x, "size"), \
    AXIS("sizeY", shape.size.y, "size"), \
    AXIS("sizeZ", shape.size.z, "size")
// NOLINTEND(bugprone-macro-parentheses)
#define STEPS \
    RANGE("m", geodesic.m, 1, 1, MAX_GEODESIC_STEPS), \
    RANGE("n", geodesic.n, 0, 0, MAX_GEODESIC_STEPS)
#define TILES \
    GENERAL("size"), \
    AXIS("width", tiled.size.x, "size"), \
    AXIS("height", tiled.size.y, "size"), \
    GENERAL("tileSize"), \
    AXIS("tileWidth", tiled.tile.x, "tileSize"), \
    AXIS("tileHeight", tiled.tile.y, "tileSize"), \
    RANGE("pattern", tiled.pattern, KITH_NO_FLIP, KITH_NO_FLIP, KITH_FLIP_AND_ROTATE_ROW), \
    RANGE("alignHorizontal", tiled.align_across, 0, KITH_TILES_CENTRED, KITH_TILES_RIGHT), \
    RANGE("alignVertical", tiled.align_down, 0, KITH_TILES_CENTRED, KITH_TILES_BOTTOM)

// Every primitive has these after its own.
static const param common_params[] = {
    {"sideOrientation", WHOLE, offsetof(kith_mesh_config, sides), .high = KITH_BOTH_SIDES},
    {"updatable", FLAG, .initial = 0},
};

static const primitive primitives[] = {
    {"box", KITH_MESH_BOX, {
        GENERAL("size"),
        AXIS("width", box.width, "size"),
        AXIS("height", box.height, "size"),
        AXIS("depth", box.depth, "size")}},
    {"sphere", KITH_MESH_SPHERE, {
        GENERAL("diameter"),
        AXIS("diameterX", sphere.diameter.x, "diameter"),
        AXIS("diameterY", sphere.diameter.y, "diameter"),
        AXIS("diameterZ", sphere.diameter.z, "diameter"),
        COUNT("segments", sphere.segments, 32, 1),
        PART("arc", sphere.arc),
        PART("slice", sphere.slice),
        {"dedupTopBottomIndices", FLAG, .initial = 0}}},
    {"hemisphere", KITH_MESH_HEMISPHERE, {
        SIZE("diameter", hemisphere.diameter, 1),
        COUNT("segments", hemisphere.segments, 16, 1)}},
    {"capsule", KITH_MESH_CAPSULE, {
        SIZE("height", capsule.height, 1),
        {"radius", LENGTH, .initial = 0.25F},
        AXIS("radiusTop", capsule.radius_top, "radius"),
        AXIS("radiusBottom", capsule.radius_bottom, "radius"),
        COUNT("tessellation", capsule.tessellation, 16, 3),
        COUNT("subdivisions", capsule.subdivisions, 2, 1),
        ANY_COUNT("capSubdivisions", 6),
        COUNT_FROM("topCapSubdivisions", capsule.top_subdivisions, "capSubdivisions"),
        COUNT_FROM("bottomCapSubdivisions", capsule.bottom_subdivisions, "capSubdivisions"),
        {"orientation", DIRECTION, PLACE(capsule.orientation)}}},
    {"cylinder", KITH_MESH_CYLINDER, {
        SIZE("height", cylinder.height, 2),
        GENERAL("diameter"),
        {"diameterTop", LENGTH_OR_ZERO, PLACE(cylinder.diameter_top), .general = "diameter"},
        {"diameterBottom", LENGTH_OR_ZERO, PLACE(cylinder.diameter_bottom), .general = "diameter"},
        COUNT("tessellation", cylinder.tessellation, 24, 3),
        COUNT("subdivisions", cylinder.subdivisions, 1, 1),
        PART("arc", cylinder.arc),
        {"enclose", FLAG, PLACE(cylinder.enclose)},
        RANGE("cap", cylinder.caps, KITH_BOTH_CAPS, KITH_NO_CAP, KITH_BOTH_CAPS),
        {"hasRings", FLAG, .initial = 0}}},
    {"ground", KITH_MESH_GROUND, {
        GENERAL("size"),
        AXIS("width", ground.width, "size"),
        AXIS("height", ground.height, "size"),
        ANY_COUNT("subdivisions", 1),
        COUNT_FROM("subdivisionsX", ground.subdivisions_x, "subdivisions"),
        COUNT_FROM("subdivisionsY", ground.subdivisions_y, "subdivisions")}},
    {"plane", KITH_MESH_PLANE, {
        GENERAL("size"),
        AXIS("width", plane.width, "size"),
        AXIS("height", plane.height, "size")}},
    {"disc", KITH_MESH_DISC, {
        SIZE("radius", disc.radius, 0.5F),
        COUNT("tessellation", disc.tessellation, 64, 3),
        PART("arc", disc.arc)}},
    {"torus", KITH_MESH_TORUS, {
        SIZE("diameter", torus.diameter, 1),
        SIZE("thickness", torus.thickness, 0.5F),
        COUNT("tessellation", torus.tessellation, 16, 3)}},
    {"icosphere", KITH_MESH_ICOSPHERE, {
        GENERAL("radius"),
        AXIS("radiusX", icosphere.radius.x, "radius"),
        AXIS("radiusY", icosphere.radius.y, "radius"),
        AXIS("radiusZ", icosphere.radius.z, "radius"),
        RANGE("subdivisions", icosphere.subdivisions, 4, 1, MAX_ICOSPHERE_DIVISIONS),
        FLAT(icosphere.flat)}},
    {"polyhedron", KITH_MESH_POLYHEDRON, {
        RANGE("type", polyhedron.type, 0, KITH_TETRAHEDRON, KITH_ELONGATED_PENTAGONAL_CUPOLA),
        SIZES(polyhedron),
        FLAT(polyhedron.flat)}},
    {"geodesic", KITH_MESH_GEODESIC, {STEPS, SIZES(geodesic), FLAT(geodesic.flat)}},
    {"goldberg", KITH_MESH_GOLDBERG, {STEPS, SIZES(geodesic)}},
    {"tiledGround", KITH_MESH_TILED_GROUND, {
        {"xmin", COORDINATE, PLACE(tiled_ground.low.x), .initial = -1},
        {"zmin", COORDINATE, PLACE(tiled_ground.low.y), .initial = -1},
        {"xmax", COORDINATE, PLACE(tiled_ground.high.x), .initial = 1},
        {"zmax", COORDINATE, PLACE(tiled_ground.high.y), .initial = 1},
        {"subdivisions", GRID, PLACE(tiled_ground.tiles)},
        {"precision", GRID, PLACE(tiled_ground.precision)}}},
    {"tiledPlane", KITH_MESH_TILED_PLANE, {TILES}},
    {"tiledBox", KITH_MESH_TILED_BOX, {TILES, AXIS("depth", tiled.size.z, "size")}},
    {"torusKnot", KITH_MESH_TORUS_KNOT, {
        SIZE("radius", torus_knot.radius, 2),
        SIZE("tube", torus_knot.tube, 0.5F),
        COUNT("radialSegments", torus_knot.radial_segments, 32, 3),
        COUNT("tubularSegments", torus_knot.tubular_segments, 32, 3),
        RANGE("p", torus_knot.p, 2, 1, MAX_WINDINGS),
        RANGE("q", torus_knot.q, 3, 1, MAX_WINDINGS)}},
};
// clang-format on

// Ignores case, and spaces, hyphens and underscores.
static const primitive *find_primitive(const char *source)
{
    char joined[32] = "";
    if (strlen(source) >= sizeof joined) return NULL;
    for (char *next = joined; *source; source++)
        if (!strchr(" _-", *source)) *next++ = *source;
    for (int i = 0; i < KITH_COUNT_OF(primitives); i++)
        if (kith_strcaseeq(joined, primitives[i].name)) return &primitives[i];
    return NULL;
}

static kith_status read_param(const kith_path *path, const param *wanted, const kith_value *value,
                              float *result)
{
    if (wanted->type == WHOLE) {
        int64_t whole;
        KITH_TRY(kith_read_integer(path, value, wanted->low, wanted->high, &whole));
        *result = (float)whole;
    } else if (wanted->type == FLAG) {
        bool flag;
        KITH_TRY(kith_read_bool(path, value, &flag));
        *result = flag;
    } else if (wanted->type == SHARE || wanted->type == COORDINATE) {
        KITH_TRY(kith_read_f32(path, value, result));
        if (wanted->type == SHARE && !(*result > 0 && *result <= 1))
            return KITH_FAIL_AT(path, KITH_ERROR_VALUE, value->origin,
                                "it must be above 0 and at most 1, found %s",
                                kith_value_phrase(value).text);
        if (*result < -LONGEST || *result > LONGEST)
            return KITH_FAIL_AT(path, KITH_ERROR_VALUE, value->origin,
                                "it must be within %d of 0, found %s", LONGEST,
                                kith_value_phrase(value).text);
    } else {
        KITH_TRY(kith_read_f32(path, value, result));
        if (*result < 0 || (*result == 0 && wanted->type == LENGTH) || *result > LONGEST)
            return KITH_FAIL_AT(path, KITH_ERROR_VALUE, value->origin,
                                "a length must be above 0 and at most %d, found %s", LONGEST,
                                kith_value_phrase(value).text);
    }
    return KITH_OK;
}

static void store_param(const param *wanted, float number, kith_mesh_config *config)
{
    char *place = (char *)config + wanted->place;
    if (wanted->type == WHOLE)
        memcpy(place, &(int){(int)number}, sizeof(int));
    else if (wanted->type == FLAG)
        memcpy(place, &(bool){number != 0}, sizeof(bool));
    else
        memcpy(place, &number, sizeof number);
}

// `value` may be null, here and for a direction.
static kith_status read_grid(const kith_path *path, const kith_value *value, kith_grid_size *grid)
{
    static const char *const keys[] = {"w", "h", NULL};
    int64_t across = 1, down = 1;
    if (value) {
        KITH_TRY(kith_expect_keys(path, value, keys));
        KITH_TRY(kith_optional_integer(path, value, "w", 1, MAX_DIVISIONS, &across));
        KITH_TRY(kith_optional_integer(path, value, "h", 1, MAX_DIVISIONS, &down));
    }
    *grid = (kith_grid_size){(int)across, (int)down};
    return KITH_OK;
}

static kith_status read_direction(const kith_path *path, const kith_value *value,
                                  kith_vec3 *direction)
{
    static const char *const keys[] = {"x", "y", "z"};
    float parts[] = {0, 1, 0};
    if (value) KITH_TRY(kith_read_floats(path, value, keys, 3, parts));
    *direction = (kith_vec3){parts[0], parts[1], parts[2]};
    if (!value || parts[0] != 0 || parts[1] != 0 || parts[2] != 0) return KITH_OK;
    return KITH_FAIL_AT(path, KITH_ERROR_VALUE, value->origin, "a direction cannot be all zeros");
}

// On entry `*number` holds the default.
static kith_status take_param(const kith_path *path, const param *wanted, const kith_value *value,
                              float *number, kith_mesh_config *config)
{
    void *place = (char *)config + wanted->place;
    if (wanted->type == GRID) return read_grid(path, value, place);
    if (wanted->type == DIRECTION) return read_direction(path, value, place);
    if (value) KITH_TRY(read_param(path, wanted, value, number));
    if (wanted->place) store_param(wanted, *number, config);
    return KITH_OK;
}

static kith_status read_params(const kith_path *path, const primitive *shape,
                               const kith_value *params, kith_mesh_config *config)
{
    enum { MOST = MAX_PARAMS + KITH_COUNT_OF(common_params) };
    const param *all[MOST];
    const char *names[MOST];
    kith_str_list known = {names, 0};
    for (int i = 0; i < MOST; i++) {
        all[known.count] = i < MAX_PARAMS ? &shape->params[i] : &common_params[i - MAX_PARAMS];
        names[known.count] = all[known.count]->name;
        if (names[known.count]) known.count++;
    }
    kith_status status = KITH_OK;
    if (params->kind != KITH_VALUE_NULL &&
        !kith_keep_going(path->report, &status, kith_expect_key_list(path, params, known)))
        return status;

    float numbers[MOST] = {0};
    for (int i = 0; i < known.count; i++) {
        int general = all[i]->general ? kith_str_list_find(known, all[i]->general) : -1;
        numbers[i] = general >= 0 ? numbers[general] : all[i]->initial;
        kith_path inner = kith_path_key(path, names[i]);
        if (!kith_keep_going(
                path->report, &status,
                take_param(&inner, all[i], kith_optional(params, names[i]), &numbers[i], config)))
            break;
    }
    return status;
}

// Describes a conflict between params that are each valid alone, or returns null.
static const char *find_conflict(const kith_mesh_config *config)
{
    if (config->kind == KITH_MESH_CYLINDER && config->as.cylinder.diameter_top == 0 &&
        config->as.cylinder.diameter_bottom == 0)
        return "diameterTop and diameterBottom cannot both be 0";
    if (config->kind == KITH_MESH_TILED_GROUND) {
        kith_vec2 low = config->as.tiled_ground.low, high = config->as.tiled_ground.high;
        kith_grid_size tiles = config->as.tiled_ground.tiles,
                       cells = config->as.tiled_ground.precision;
        if (low.x >= high.x || low.y >= high.y) return "xmax and zmax must be above xmin and zmin";
        if (tiles.across * cells.across > MAX_DIVISIONS || tiles.down * cells.down > MAX_DIVISIONS)
            return "subdivisions times precision may be at most 512 each way";
    }
    if (config->kind == KITH_MESH_TILED_PLANE || config->kind == KITH_MESH_TILED_BOX) {
        kith_vec3 size = config->as.tiled.size;
        float across = config->as.tiled.tile.x * MAX_DIVISIONS,
              down = config->as.tiled.tile.y * MAX_DIVISIONS;
        if (size.x > across || size.y > down || size.z > across || size.z > down)
            return "a side may have at most 512 tiles along it";
        if (config->as.tiled.align_down == KITH_TILES_LEFT ||
            config->as.tiled.align_down == KITH_TILES_RIGHT)
            return "alignVertical is 0 for the centre, 3 for the top or 4 for the bottom";
    }
    return NULL;
}

static kith_status reconcile(const kith_path *path, const kith_origin *origin,
                             kith_mesh_config *config)
{
    const char *conflict = find_conflict(config);
    if (conflict) return KITH_FAIL_AT(path, KITH_ERROR_VALUE, origin, "%s", conflict);
    if (config->kind != KITH_MESH_CAPSULE) return KITH_OK;
    float caps = config->as.capsule.radius_top + config->as.capsule.radius_bottom;
    if (config->as.capsule.height < caps) {
        KITH_WARN_AT(path, KITH_ERROR_VALUE, origin,
                     "a capsule's height takes in its caps, so it is raised to twice the radius");
        config->as.capsule.height = caps;
    }
    return KITH_OK;
}

static bool ends_as_gltf(const char *text, size_t length)
{
    char ending[6] = "";
    size_t count = length < 5 ? length : 5;
    memcpy(ending, text + length - count, count);
    return count == 5 && (kith_strcaseeq(ending, ".gltf") || kith_strcaseeq(ending + 1, ".glb"));
}

// A folder's name or a mesh's may hold a `#` too.
const char *kith_find_fragment(const char *source)
{
    const char *mark = strchr(source, '#');
    while (mark && !ends_as_gltf(source, (size_t)(mark - source))) mark = strchr(mark + 1, '#');
    return mark;
}

kith_status kith_check_model_source(const kith_path *path, const kith_origin *origin,
                                    const char *source)
{
    const char *mark = kith_find_fragment(source);
    if (mark ? mark[1] != 0 : ends_as_gltf(source, strlen(source))) return KITH_OK;
    return KITH_FAIL_AT(path, KITH_ERROR_VALUE, origin,
                        "expected \"file.glb\" or \"file.glb#node\", found \"%.200s\"", source);
}

static kith_status refuse_source(const kith_path *path, const kith_origin *origin,
                                 const char *source)
{
    const char *mark = kith_find_fragment(source);
    size_t length = mark ? (size_t)(mark - source) : strlen(source);
    if (ends_as_gltf(source, length))
        return KITH_FAIL_AT(path, KITH_ERROR_VALUE, origin,
                            "\"%.200s\" is a whole file; give it as the `model`, or name one mesh "
                            "in it, with no space before "
                            "the '#', as in \"%.*s#crate\"",
                            source, length < 200 ? (int)length : 200, source);

    kith_suggestion suggestion = {.written = source};
    char known[320] = "; expected \"file.glb#name\" or one of";
    for (int i = 0; i < KITH_COUNT_OF(primitives); i++) {
        kith_suggest(&suggestion, primitives[i].name);
        size_t used = strlen(known);
        snprintf(known + used, sizeof known - used, "%s %s", i > 0 ? "," : "", primitives[i].name);
    }
    return KITH_FAIL_AT(path, KITH_ERROR_UNKNOWN, origin, "unknown mesh source \"%.200s\"%s",
                        source, suggestion.best ? kith_suggestion_text(&suggestion) : known);
}

kith_status kith_resolve_mesh_def(const kith_path *path, const kith_origin *origin,
                                  const kith_mesh_def *mesh, kith_mesh_config *config)
{
    memset(config, 0, sizeof *config);
    if (!mesh->source) return KITH_OK;
    kith_path params = kith_path_key(path, "params");
    const kith_origin *params_origin = mesh->params.origin ? mesh->params.origin : origin;

    const char *mark = kith_find_fragment(mesh->source);
    if (mark && mark[1]) {
        config->kind = KITH_MESH_FILE;
        config->as.file.path = mesh->source;
        config->as.file.path_length = (size_t)(mark - mesh->source);
        config->as.file.name = mark + 1;
        if (mesh->params.kind != KITH_VALUE_NULL) KITH_TRY(kith_expect_map(&params, &mesh->params));
        if (mesh->params.count > 0)
            KITH_WARN_AT(&params, KITH_ERROR_VALUE, params_origin,
                         "these do nothing for a mesh from a file");
        return KITH_OK;
    }

    const primitive *shape = find_primitive(mesh->source);
    kith_path source = kith_path_key(path, "source");
    if (!shape) return refuse_source(&source, origin, mesh->source);
    config->kind = shape->kind;
    KITH_TRY(read_params(&params, shape, &mesh->params, config));
    return reconcile(&params, params_origin, config);
}

static bool is_fraction(float number)
{
    return number >= 0 && number <= 1;
}

kith_status kith_check_fraction(const kith_path *path, const kith_origin *origin, float fraction)
{
    if (is_fraction(fraction)) return KITH_OK;
    return KITH_FAIL_AT(path, KITH_ERROR_VALUE, origin, "it must be from 0 to 1");
}

kith_status kith_check_color(const kith_path *path, const kith_origin *origin, kith_color color)
{
    if (is_fraction(color.r) && is_fraction(color.g) && is_fraction(color.b)) return KITH_OK;
    return KITH_FAIL_AT(
        path, KITH_ERROR_VALUE, origin,
        "r, g and b must be from 0 to 1; write a colour of 0 to 255 as \"#rrggbb\"");
}

kith_status kith_check_emissive(const kith_path *path, const kith_origin *origin, kith_color color)
{
    if (is_fraction(color.r / BRIGHTEST) && is_fraction(color.g / BRIGHTEST) &&
        is_fraction(color.b / BRIGHTEST))
        return KITH_OK;
    return KITH_FAIL_AT(path, KITH_ERROR_VALUE, origin, "r, g and b must be from 0 to %d",
                        BRIGHTEST);
}

static kith_status check_colors(const kith_path *material, const kith_origin *origin,
                                kith_color color, kith_color emissive)
{
    kith_path path = kith_path_key(material, "color");
    KITH_TRY(kith_check_color(&path, origin, color));
    path.key = "emissive";
    return kith_check_emissive(&path, origin, emissive);
}

static kith_status check_material(const kith_path *material, const kith_origin *origin,
                                  const kith_mesh_def *mesh)
{
    if (mesh->standard)
        KITH_TRY(check_colors(material, origin, mesh->standard->color, mesh->standard->emissive));
    if (!mesh->pbr) return KITH_OK;
    KITH_TRY(check_colors(material, origin, mesh->pbr->color, mesh->pbr->emissive));
    kith_path path = kith_path_key(material, "metallic");
    KITH_TRY(kith_check_fraction(&path, origin, mesh->pbr->metallic));
    path.key = "roughness";
    return kith_check_fraction(&path, origin, mesh->pbr->roughness);
}

kith_status kith_check_mesh_def(const kith_path *path, const kith_origin *origin,
                                const kith_mesh_def *mesh)
{
    kith_mesh_config config;
    kith_path material = kith_path_key(path, "material");
    kith_status status = KITH_OK;
    if (kith_keep_going(path->report, &status, kith_resolve_mesh_def(path, origin, mesh, &config)))
        kith_keep_going(path->report, &status, check_material(&material, origin, mesh));
    return status;
}
