// A 2D scene from a file, one more entity from a template, and a frame of them.
#include "example.h"

#include <kith/app.h>
#include <kith/arcade.h>

int main(void)
{
    kith_sim *sim = open_example(NULL);
    EXPECT(kith_add_arcade_file(sim, "shapes.yaml", NULL) == KITH_OK);
    EXPECT(kith_arcade_populate(sim, NULL) == KITH_OK);
    kith_value overrides = KITH_MAP(KITH_KEY("name", kith_value_string("Corner Piece")));
    EXPECT(kith_arcade_spawn_template(sim, "piece", overrides) != KITH_NONE);

    kith_app_def def = kith_default_app_def();
    def.sim = sim;
    def.offscreen = true;
    def.width = 640;
    def.height = 260;
    def.renderer = KITH_RENDERER_NONE;
    kith_app *app = kith_app_create(&def, NULL);
    EXPECT(app && kith_app_begin_frame(app, 1.0 / 60));
    kith_app_draw_arcade(app, kith_Layer_world, kith_Layer_debug);
    EXPECT(kith_app_end_frame(app) == KITH_OK && kith_app_pixels(app)[0] == 0x38bdf8ff);
    kith_app_destroy(app);
    kith_sim_destroy(sim);
}
