// Opens the window, and runs its frames.
#include "view/play.h"

#include "view/meeting.h"
#include "view/view.h"

enum { SECONDS_WITH_NO_DISPLAY = 12 };

typedef struct play_plan {
    const char *folder, *server_key, *screenshot;
    int width, height, seconds, lag;
    bool autoplay, headless;
} play_plan;

static void print_problem(void *user, const kith_error *problem)
{
    (void)user;
    fprintf(stderr, "goblins: %s\n", problem->message);
}

// Closing the window a second time confirms leaving.
static bool may_close(void *user, kith_app *app)
{
    view *window = user;
    if (window->leaving) return true;
    window->captured = false;
    kith_app_capture_mouse(app, false);
    ask_to_leave(window);
    return !window->leaving;
}

static bool open_window(view *window, const play_plan *plan)
{
    char title[64];
    snprintf(title, sizeof title, "Goblins: %s", window->link->def.name);
    kith_app_def def = kith_default_app_def();
    def.sim = window->link->replica;
    def.title = title;
    def.width = plan->width;
    def.height = plan->height;
    def.offscreen = plan->headless;
    def.advance = send_input;
    def.may_close = may_close;
    def.history_steps = 0;
    def.on_problem = print_problem;
    def.user = window;
    window->app = kith_app_create(&def, NULL);
    if (!window->app) return false;
    window->canvas = kith_app_canvas(window->app);
    window->brush = (painter){.app = window->app, .arena = window->link->arena, .opacity = 1};
    make_shapes(&window->brush);

    kith_atmosphere air = kith_default_atmosphere();
    air.sun_direction = (kith_vec3){-0.55F, -0.7F, -0.35F};
    air.fog_distance = 170;
    air.shadow_distance = 45;
    kith_app_set_atmosphere(window->app, &air);

    kith_audio_def sound = kith_default_audio_def();
    sound.channels = (const char *const[]){"effects"};
    sound.channel_count = kith_app_has_window(window->app);
    sound.on_problem = print_problem;
    window->audio = kith_audio_create(&sound, NULL);
    make_sounds(window);
    return true;
}

static void draw_journey(view *window, bool takes_keys)
{
    const itinerary *route = &window->link->route;
    kith_vec2 size = kith_canvas_size(window->canvas);
    bool lost = route->arrivals && (route->lost || window->now > route->seated_until + 2);
    kith_fill_rect(window->canvas, (kith_rect){0, 0, size.x, size.y}, 0, 0x181028ff);
    write_at(window, (kith_vec2){size.x / 2, size.y / 2}, text_style(28, PAPER, KITH_ALIGN_CENTER),
             "%s",
             lost              ? "Looking for your zone's server"
             : route->arrivals ? "Travelling"
                               : "Connecting");
    write_at(window, (kith_vec2){size.x / 2, size.y / 2 + 44},
             text_style(18, FADED, KITH_ALIGN_CENTER), "%s",
             kith_client_info_of(window->link->client).reason);
    if (takes_keys && kith_app_pressed(window->app, "Escape")) ask_to_leave(window);
}

static void draw_frame(view *window)
{
    PlayerView self;
    bool asking = window->leaving;
    kith_canvas_set_resolution(window->canvas, 0, HUD_HEIGHT);
    if (own_player(window->link, &self)) {
        if (!asking) take_keys(window, self);
        window->click_taken = false;
        place_camera(window, self);
        draw_land(window);
        draw_entities(window, self);
        draw_splashes(window);
        draw_hud(window, self);
        draw_panels(window, self);
    } else {
        draw_journey(window, !asking);
    }
    if (asking) run_leave_dialog(window);
}

static int explain_end(const session *link)
{
    kith_client_info status = kith_client_info_of(link->client);
    if (link->problem.message[0]) return report_failure(&link->problem);
    if (status.parting == KITH_PARTING_NONE) return 0;
    fprintf(stderr, "goblins: %s%s%s\n", kith_parting_text(status.parting),
            *status.reason ? ": " : "", status.reason);
    return status.parting == KITH_PARTING_SHUTDOWN ? 0 : 1;
}

static int play(view *window, play_plan plan)
{
    session *link = window->link;
    bot mind = {.link = link, .weapon = Weapon_sword, .quest = "smoke_on_the_road"};
    bool shown = kith_app_has_window(window->app);
    if (plan.autoplay || !shown) window->autopilot = &mind;
    if (!shown && !plan.seconds) plan.seconds = SECONDS_WITH_NO_DISPLAY;
    if (!shown && !plan.screenshot) plan.screenshot = "goblins.png";

    const atomic_bool *stop = catch_stop_signals();
    double end = plan.seconds ? seconds_now() + plan.seconds : (double)INFINITY;
    while (window->now < end && !atomic_load(stop) && !has_parted(link) &&
           !link->problem.message[0] && kith_app_begin_frame(window->app, KITH_REAL_TIME)) {
        window->now = seconds_now();
        update_session(link, window->now);
        draw_frame(window);
        if (kith_app_end_frame(window->app) != KITH_OK) break;
        if (!shown) sleep_until(window->now + 1.0 / TICKS_PER_SECOND);
    }
    window->autopilot = NULL;
    if (plan.screenshot && kith_app_screenshot(window->app, plan.screenshot) == KITH_OK)
        printf("wrote %s\n", plan.screenshot);
    return kith_app_last_error(window->app)->code == KITH_OK ? explain_end(link) : 1;
}

int play_command(char **arguments)
{
    file_path folder = default_folder();
    play_plan plan = {.folder = folder.text, .width = 1280, .height = 720};
    session_def def = {.name = "Wanderer", .on_event = on_server_event};
    const option options[] = {
        {"--name", "NAME", "each name has its own key and character; Wanderer", .text = &def.name},
        {"--address", "HOST", "of a server; without it, play on one of your own",
         .text = &def.address},
        {"--port", "N", "47810", .number = &def.port, 1, 65535},
        {"--server-key", "KEY", "needed on the first visit to an address",
         .text = &plan.server_key},
        {"--data", "FOLDER", "for keys, and your own server's files", .text = &plan.folder},
        {"--width", "PIXELS", "1280", .number = &plan.width, 320, 8192},
        {"--height", "PIXELS", "720", .number = &plan.height, 200, 8192},
        {"--lag", "MS", "add this much to the round trip", .number = &plan.lag, 0, 2000},
        {"--autoplay", NULL, "let a bot do the first quest", .flag = &plan.autoplay},
        {"--headless", NULL, "autoplay with no window, and write a picture",
         .flag = &plan.headless},
        {"--seconds", "N", "leave after this long", .number = &plan.seconds, 1, 86400},
        {"--screenshot", "PNG", "write the last frame", .text = &plan.screenshot},
    };
    int status = read_options("goblins play", arguments, options, COUNT_OF(options));
    if (status != CARRY_ON) return status;
    if (!is_valid_name(def.name)) {
        fputs("goblins play: a name has 1 to 20 letters, digits, - or _\n", stderr);
        return 2;
    }

    view *window = allocate(1, sizeof *window);
    host local = {0};
    kith_error error;
    window->edit = (editor){.tool = -1, .draft.scale = 1, .distance = 32};
    def.link.delay = plan.lag / 2000.0;
    def.user = window;
    if (find_server(plan.folder, plan.server_key, &def, &local, &error))
        window->link = open_session(&def, &error);
    window->hosting = local.zones != NULL;
    status = !window->link                ? report_failure(&error)
             : open_window(window, &plan) ? play(window, plan)
                                          : 1;
    kith_audio_destroy(window->audio);
    kith_app_destroy(window->app);
    close_session(window->link);
    free(window);
    return stop_host(&local) ? status : 1;
}
