// Animated characters: what one costs to pose, to draw in a crowd, and while nobody looks. The
// character is a tube round a chain of joints, each of which a clip turns.
#include "crowd_report.h"

#include "measure.h"
#include "scene/animation/parts.h"

#include <kith/app.h>
#include <kith/level.h>

#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

enum { JOINTS = 32, AROUND = 16, KEYS = 30, CROWD = 500, UNWATCHED = 1000 };
enum { VERTICES = (JOINTS + 1) * AROUND, TRIANGLES = 2 * JOINTS * AROUND };

// The file's one buffer.
typedef struct worm {
    kith_vec3 positions[VERTICES], normals[VERTICES];
    float weights[VERTICES][4];
    uint8_t joints[VERTICES][4];
    uint32_t indices[3 * TRIANGLES];
    float times[KEYS];
    kith_quat turns[KEYS];
    kith_mat4 inverse_binds[JOINTS];
} worm;

static const float bone_length = 0.05F;

static void fill_worm(worm *data)
{
    for (int i = 0; i < VERTICES; i++) {
        int ring = i / AROUND, next = ring * AROUND + (i + 1) % AROUND;
        float angle = 2 * KITH_PI * (float)(i % AROUND) / AROUND;
        data->normals[i] = (kith_vec3){kith_sin(angle), 0, kith_cos(angle)};
        data->positions[i] = kith_vec3_scale(data->normals[i], 0.2F);
        data->positions[i].y = bone_length * (float)ring;
        for (int j = 0; j < 4; j++) {
            data->joints[i][j] = (uint8_t)(ring > j ? ring - j - 1 : 0);
            data->weights[i][j] = 0.25F;
        }
        const int corners[] = {i, next, next + AROUND, i, next + AROUND, i + AROUND};
        for (int j = 0; ring < JOINTS && j < 6; j++)
            data->indices[6 * i + j] = (uint32_t)corners[j];
    }
    for (int i = 0; i < KEYS; i++) {
        data->times[i] = (float)i / (KEYS - 1);
        data->turns[i] = kith_quat_from_axis_angle((kith_vec3){0, 0, 1},
                                                   0.05F * kith_sin(2 * KITH_PI * data->times[i]));
    }
    for (int i = 0; i < JOINTS; i++) {
        data->inverse_binds[i] = kith_identity();
        data->inverse_binds[i].m[13] = -bone_length * (float)(i + 1);
    }
}

static void write_accessors(FILE *file)
{
    static const struct {
        size_t offset;
        int component, count;
        const char *type;
    } accessors[] = {
        {offsetof(worm, positions), 5126, VERTICES, "VEC3"},
        {offsetof(worm, normals), 5126, VERTICES, "VEC3"},
        {offsetof(worm, weights), 5126, VERTICES, "VEC4"},
        {offsetof(worm, joints), 5121, VERTICES, "VEC4"},
        {offsetof(worm, indices), 5125, 3 * TRIANGLES, "SCALAR"},
        {offsetof(worm, times), 5126, KEYS, "SCALAR"},
        {offsetof(worm, turns), 5126, KEYS, "VEC4"},
        {offsetof(worm, inverse_binds), 5126, JOINTS, "MAT4"},
    };
    for (int i = 0; i < KITH_COUNT_OF(accessors); i++)
        fprintf(file,
                "%s{\"bufferView\": 0, \"byteOffset\": %zu, \"componentType\": %d, \"count\": %d, "
                "\"type\": \"%s\"}",
                i ? ", " : "", accessors[i].offset, accessors[i].component, accessors[i].count,
                accessors[i].type);
}

static void write_model(FILE *file)
{
    fprintf(file,
            "{\"asset\": {\"version\": \"2.0\"}, \"buffers\": [{\"uri\": \"worm.bin\", "
            "\"byteLength\": %zu}],"
            "\"bufferViews\": [{\"buffer\": 0, \"byteLength\": %zu}], \"meshes\": "
            "[{\"primitives\": [{\"indices\": 4,"
            " \"attributes\": {\"POSITION\": 0, \"NORMAL\": 1, \"WEIGHTS_0\": 2, \"JOINTS_0\": "
            "3}}]}], \"accessors\": [",
            sizeof(worm), sizeof(worm));
    write_accessors(file);
    fputs("], \"nodes\": [", file);
    for (int i = 0; i < JOINTS; i++)
        fprintf(file, "{\"translation\": [0, %g, 0], \"children\": [%d]}, ", (double)bone_length,
                i + 1);
    fputs("{\"mesh\": 0, \"skin\": 0}], \"skins\": [{\"inverseBindMatrices\": 7, \"joints\": [0",
          file);
    for (int i = 1; i < JOINTS; i++) fprintf(file, ", %d", i);
    fputs("]}], \"animations\": [{\"name\": \"sway\", \"samplers\": [{\"input\": 5, \"output\": "
          "6}], \"channels\": [",
          file);
    for (int i = 0; i < JOINTS; i++)
        fprintf(file, "%s{\"sampler\": 0, \"target\": {\"node\": %d, \"path\": \"rotation\"}}",
                i ? ", " : "", i);
    fputs("]}]}", file);
}

static void write_buffer(FILE *file)
{
    worm *data = allocate(1, sizeof *data);
    fill_worm(data);
    fwrite(data, sizeof *data, 1, file);
    free(data);
}

static void write_level(FILE *file)
{
    fputs("name: crowd\ndefinitions:\n"
          "  - {type: Worm, behaviors: [Animator], model: worm.gltf, defaultState: {clip: sway}}\n"
          "  - {type: Mover, behaviors: [Motion], defaultState: {velocity: [1, 0, 0]}}\n",
          file);
}

static const struct {
    const char *name;
    void (*write)(FILE *file);
} files[] = {{"worm.gltf", write_model}, {"worm.bin", write_buffer}, {"crowd.yaml", write_level}};

typedef struct file_path {
    char text[64];
} file_path;

static file_path path_of(const char *folder, const char *name)
{
    file_path path;
    snprintf(path.text, sizeof path.text, "%s/%s", folder, name);
    return path;
}

static kith_sim *open_crowd(const char *folder, const char *type, int count)
{
    kith_sim *sim = open_sim();
    kith_level *level = kith_level_read(path_of(folder, "crowd.yaml").text, NULL, NULL, NULL);
    require(level && kith_enter_level(sim, level, NULL) == KITH_OK, "cannot enter the level");
    for (int i = 0; i < count; i++) {
        int row = i / 25;
        kith_value place =
            KITH_LIST(kith_value_integer(i % 25), kith_value_integer(0), kith_value_integer(row));
        kith_value state = KITH_MAP(KITH_KEY("position", place),
                                    KITH_KEY("time", kith_value_real(i / (double)count)));
        if (strcmp(type, "Worm") != 0) state.count = 1;
        require(kith_spawn(sim, type, state) != KITH_NONE, "cannot spawn the crowd");
    }
    return sim;
}

static void pose_all(void *sim)
{
    kith_scene *scene = kith_scene_of(sim);
    for (int i = 0; i < CROWD; i++)
        require(kith_pose_parts(scene, i, NULL).count == 1, "a character has no pose");
}

static void draw_frame(void *app)
{
    require(kith_app_begin_frame(app, 1.0 / 60) && kith_app_end_frame(app) == KITH_OK &&
                kith_app_pixels(app),
            "cannot draw the crowd");
}

static void report_watched(const char *folder)
{
    kith_sim *sim = open_crowd(folder, "Worm", CROWD);
    printf("%-14s a pose of %d joints: %.2f us", "", JOINTS,
           best_time(pose_all, sim, 30) / CROWD * 1e6);
    kith_app_def def = kith_default_app_def();
    def.sim = sim;
    def.offscreen = true;
    def.samples = 1;
    kith_app *app = kith_app_create(&def, NULL);
    if (app && kith_app_renderer(app) == KITH_RENDERER_RASTER) {
        double seconds = best_time(draw_frame, app, 4);
        kith_draw_counters counters = kith_app_counters(app);
        printf("; %d of them, of %d triangles each: %d draw calls, %.0f ms a frame",
               counters.instances, TRIANGLES, counters.draw_calls, seconds * 1e3);
    }
    kith_app_destroy(app);
    kith_sim_destroy(sim);
}

static void report_unwatched(const char *folder)
{
    kith_sim *sims[] = {open_crowd(folder, "Worm", UNWATCHED),
                        open_crowd(folder, "Mover", UNWATCHED)};
    double best[] = {1, 1};
    for (int round = 0; round < 20; round++) {
        double seconds = best_time(step_sim, sims[round % 2], 50);
        if (seconds < best[round % 2]) best[round % 2] = seconds;
    }
    printf("\n%-14s a step of %d that nobody looks at: %.2f us, %.2f times Motion's; 3.00 %s\n", "",
           UNWATCHED, best[0] * 1e6, best[0] / best[1], best[0] <= 3 * best[1] ? "met" : "MISSED");
    for (int i = 0; i < KITH_COUNT_OF(sims); i++) kith_sim_destroy(sims[i]);
}

void report_crowd(void)
{
    char folder[] = "/tmp/kith-crowd-XXXXXX";
    require(mkdtemp(folder) != NULL, "cannot make a folder");
    for (int i = 0; i < KITH_COUNT_OF(files); i++) {
        FILE *file = fopen(path_of(folder, files[i].name).text, "wb");
        if (file) files[i].write(file);
        require(file && fclose(file) == 0, "cannot write the character");
    }
    report_watched(folder);
    report_unwatched(folder);
    for (int i = 0; i < KITH_COUNT_OF(files); i++) remove(path_of(folder, files[i].name).text);
    rmdir(folder);
}
