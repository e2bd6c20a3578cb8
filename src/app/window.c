// SDL's window and OpenGL context.
#include "app/app.h"

#include <stdio.h>

static bool on_windows(void)
{
    return strcmp(SDL_GetPlatform(), "Windows") == 0;
}

static bool start_video(kith_app *app, bool offscreen)
{
    // The program decides what its signals do.
    SDL_SetHint(SDL_HINT_NO_SIGNAL_HANDLERS, "1");
    // SDL's offscreen driver needs EGL. Windows has none, so there a hidden window serves.
    if (offscreen && !on_windows())
        SDL_SetHintWithPriority(SDL_HINT_VIDEODRIVER, "offscreen", SDL_HINT_OVERRIDE);
    bool started = SDL_InitSubSystem(SDL_INIT_VIDEO) == 0;
    if (offscreen) SDL_ResetHint(SDL_HINT_VIDEODRIVER);
    if (!started) return false;
    app->subsystems |= SDL_INIT_VIDEO;
    const char *driver = SDL_GetCurrentVideoDriver();
    app->has_window =
        !offscreen && strcmp(driver, "offscreen") != 0 && strcmp(driver, "dummy") != 0;
    return true;
}

static bool open_window(kith_app *app, Uint32 flags)
{
    flags |= app->has_window ? SDL_WINDOW_RESIZABLE : SDL_WINDOW_HIDDEN;
    app->window = SDL_CreateWindow(app->def.title ? app->def.title : "Kith", SDL_WINDOWPOS_CENTERED,
                                   SDL_WINDOWPOS_CENTERED, app->width, app->height, flags);
    return app->window != NULL;
}

static void close_window(kith_app *app)
{
    if (app->context) SDL_GL_DeleteContext(app->context);
    if (app->window) SDL_DestroyWindow(app->window);
    app->context = NULL;
    app->window = NULL;
}

static void start_opengl(kith_app *app)
{
    char why[KITH_MESSAGE_SIZE];
    SDL_GL_SetAttribute(SDL_GL_CONTEXT_MAJOR_VERSION, 3);
    SDL_GL_SetAttribute(SDL_GL_CONTEXT_MINOR_VERSION, 3);
    SDL_GL_SetAttribute(SDL_GL_CONTEXT_PROFILE_MASK, SDL_GL_CONTEXT_PROFILE_CORE);
    SDL_GL_SetAttribute(SDL_GL_DEPTH_SIZE, 0);
    if ((app->subsystems & SDL_INIT_VIDEO) && open_window(app, SDL_WINDOW_OPENGL))
        app->context = SDL_GL_CreateContext(app->window);
    snprintf(why, sizeof why, "%s", SDL_GetError());
    if (app->context)
        app->raster = kith_raster_create(&app->allocator, app->def.samples, app->has_window, why);
    if (app->raster) {
        SDL_GL_SetSwapInterval(1);
        return;
    }
    close_window(app);
    kith_warn(&app->report, KITH_ERROR_UNSUPPORTED, NULL,
              "there is no OpenGL 3.3 (%s); drawing on the processor instead", why);
    if (app->renderer == KITH_RENDERER_RASTER) app->renderer = KITH_RENDERER_RAYTRACE;
}

kith_status kith_open_display(kith_app *app)
{
    // Looking for a display that nothing names makes Wayland's library print an error.
    bool named = on_windows() || SDL_getenv("DISPLAY") || SDL_getenv("WAYLAND_DISPLAY") ||
                 SDL_getenv("SDL_VIDEODRIVER");
    if (app->def.offscreen || !named || !start_video(app, false)) start_video(app, true);
    if (!app->def.offscreen && !app->has_window)
        kith_warn(&app->report, KITH_ERROR_UNSUPPORTED, NULL,
                  "there is no display, so there will be no window");
    if (SDL_InitSubSystem(SDL_INIT_GAMECONTROLLER) == 0) app->subsystems |= SDL_INIT_GAMECONTROLLER;
    if (app->renderer != KITH_RENDERER_RAYTRACE) start_opengl(app);
    if (!app->has_window || app->window || open_window(app, 0)) return KITH_OK;
    return KITH_FAIL(&app->report, KITH_ERROR_IO, NULL, "cannot open a window: %s", SDL_GetError());
}

void kith_close_display(kith_app *app)
{
    kith_raster_destroy(app->raster);
    close_window(app);
    SDL_QuitSubSystem(app->subsystems);
    if (!SDL_WasInit(0)) SDL_Quit();
}

void kith_app_set_fullscreen(kith_app *app, bool fullscreen)
{
    if (app->has_window &&
        SDL_SetWindowFullscreen(app->window, fullscreen ? SDL_WINDOW_FULLSCREEN_DESKTOP : 0) != 0)
        kith_warn(&app->report, KITH_ERROR_UNSUPPORTED, NULL,
                  "cannot change to or from full screen: %s", SDL_GetError());
}

bool kith_app_fullscreen(const kith_app *app)
{
    return app->has_window && (SDL_GetWindowFlags(app->window) & SDL_WINDOW_FULLSCREEN);
}

void kith_claim_context(const kith_app *app)
{
    if (app->context && SDL_GL_GetCurrentContext() != app->context)
        SDL_GL_MakeCurrent(app->window, app->context);
}

void kith_show_frame(kith_app *app)
{
    if (!app->has_window) return;
    if (app->raster) {
        kith_raster_present(app->raster);
        SDL_GL_SwapWindow(app->window);
    } else {
        const kith_picture *picture = &app->picture;
        SDL_Surface *target = SDL_GetWindowSurface(app->window);
        if (target && target->w >= picture->width && target->h >= picture->height) {
            SDL_ConvertPixels(picture->width, picture->height, SDL_PIXELFORMAT_RGBA8888,
                              picture->pixels, 4 * picture->width, target->format->format,
                              target->pixels, target->pitch);
            SDL_UpdateWindowSurface(app->window);
        }
    }
    // Where nothing waits for the display, as when the window is hidden, this keeps the fan quiet.
    uint64_t milliseconds =
        (SDL_GetPerformanceCounter() - app->frame_began) * 1000 / SDL_GetPerformanceFrequency();
    if (milliseconds < 4) SDL_Delay((Uint32)(4 - milliseconds));
}
