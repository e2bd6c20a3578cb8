// Bars, the goal and the controls.
#include "game.h"

static void draw_bar(kith_canvas *canvas, kith_vec2 at, const char *name, float fraction,
                     kith_rgba color)
{
    kith_fill_rect(canvas, (kith_rect){at.x, at.y, 220, 22}, 7, 0x10141cd0);
    if (fraction > 0.02F)
        kith_fill_rect(canvas, (kith_rect){at.x + 3, at.y + 3, 214 * fraction, 16}, 5, color);
    kith_draw_text(canvas, name, (kith_vec2){at.x + 10, at.y + 3},
                   (kith_text_style){16, 0xffffffff, KITH_FONT_BOLD, .shadow = 0x00000090});
}

static const char *describe_goal(kith_sim *sim)
{
    ButtonView button;
    bool open = Button_of(sim, kith_first(sim, &(kith_query){.tag = "way_out"}), &button) &&
                Button_pressed(button);
    return open ? "The door is open: step into the light"
                : "Step on the red button to unlock the door";
}

static const char *choose_banner(const game *self, PlayerView player)
{
    if (self->rewinding) return "<< Rewinding";
    if (Player_escaped(player)) return "You made it out\nEnter plays again";
    return Player_hp(player) == 0 ? "You fell\nHold R to rewind, or Enter to restart" : NULL;
}

void draw_hud(game *self)
{
    kith_canvas *canvas = kith_app_canvas(self->app);
    PlayerView player;
    if (!Player_of(self->sim, self->hero, &player)) return;
    kith_canvas_set_resolution(canvas, 0, 720);
    kith_vec2 size = kith_canvas_size(canvas);
    float middle = size.x / 2;
    if (self->rewinding) kith_fill_rect(canvas, (kith_rect){0, 0, size.x, size.y}, 0, 0x3060c050);
    draw_bar(canvas, (kith_vec2){middle - 226, 14}, "Health", (float)Player_hp(player) / 100,
             0xe5484dff);
    draw_bar(canvas, (kith_vec2){middle + 6, 14}, "Shield", Player_charge(player) / 50, 0x3e9bf5ff);

    kith_text_style style = {19, 0xffffffff, KITH_FONT_BOLD, KITH_ALIGN_CENTER,
                             .shadow = 0x000000c0};
    kith_draw_text(canvas, describe_goal(self->sim), (kith_vec2){middle, 44}, style);
    const char *banner = choose_banner(self, player);
    style.size = 44;
    if (banner) kith_draw_text(canvas, banner, (kith_vec2){middle, 200}, style);

    kith_fill_rect(canvas, (kith_rect){middle - 290, size.y - 58, 580, 48}, 9, 0x10141cc0);
    kith_draw_text(canvas,
                   "WASD walk     Space jump     Mouse or J shoot     M mute\n"
                   "Hold R rewind     F5 save     F9 load     F1 inspector     Esc quit",
                   (kith_vec2){middle, size.y - 52},
                   (kith_text_style){.size = 18, .color = 0xe6e9efff, .align = KITH_ALIGN_CENTER});
}
