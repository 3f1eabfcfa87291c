#include "platform/gamepads.h"

#include "platform/input.h"
#include <tephra/log.h>

G_STATIC_ASSERT((int)TP_PAD_RIGHT == SDL_CONTROLLER_BUTTON_DPAD_RIGHT);

void tp_gamepads_start(TpGamepads *gamepads)
{
    if (gamepads->started)
        return;
    SDL_SetHint(SDL_HINT_NO_SIGNAL_HANDLERS, "1");
    /* By place, like the keys: "a" is the lowest face button on a Nintendo pad too. */
    SDL_SetHint(SDL_HINT_GAMECONTROLLER_USE_BUTTON_LABELS, "0");
    gamepads->started = SDL_InitSubSystem(SDL_INIT_GAMECONTROLLER) == 0;
    if (!gamepads->started)
        tp_log_warning("gamepads will not work: %s", SDL_GetError());
}

static void unplug(TpGamepads *gamepads, int place, TpInput *input)
{
    g_clear_pointer(&gamepads->open[place], SDL_GameControllerClose);
    tp_pad_release_all(&input->pads[place]);
    tp_switch_set(&input->pads[place].plugged, false);
}

void tp_gamepads_stop(TpGamepads *gamepads, TpInput *input)
{
    for (int i = 0; i < TP_MAX_PADS; i++)
        unplug(gamepads, i, input);
    if (gamepads->started)
        SDL_QuitSubSystem(SDL_INIT_GAMECONTROLLER);
    gamepads->started = false;
}

static int place_of(const TpGamepads *gamepads, SDL_JoystickID id)
{
    for (int i = 0; i < TP_MAX_PADS; i++) {
        SDL_GameController *pad = gamepads->open[i];
        if (pad && SDL_JoystickInstanceID(SDL_GameControllerGetJoystick(pad)) == id)
            return i;
    }
    return -1;
}

/* Looks at all devices, so that a fifth pad takes the place of one that goes. */
static void fill_places(TpGamepads *gamepads, TpInput *input)
{
    for (int device = 0, place = 0; device < SDL_NumJoysticks(); device++) {
        while (place < TP_MAX_PADS && gamepads->open[place])
            place++;
        if (place == TP_MAX_PADS || !SDL_IsGameController(device) ||
            place_of(gamepads, SDL_JoystickGetDeviceInstanceID(device)) >= 0)
            continue;
        SDL_GameController *pad = SDL_GameControllerOpen(device);
        if (!pad) {
            tp_log_warning("cannot open a gamepad: %s", SDL_GetError());
            continue;
        }
        gamepads->open[place] = pad;
        tp_switch_set(&input->pads[place].plugged, true);
        tp_log_info("gamepad %d is %s", place + 1, SDL_GameControllerName(pad) ?: "nameless");
    }
}

static void move_axis(TpPad *pad, const SDL_ControllerAxisEvent *event)
{
    float value = SDL_max(event->value / (float)SDL_JOYSTICK_AXIS_MAX, -1);
    if (event->axis >= SDL_CONTROLLER_AXIS_MAX)
        return;
    if (event->axis >= SDL_CONTROLLER_AXIS_TRIGGERLEFT)
        pad->triggers[event->axis - SDL_CONTROLLER_AXIS_TRIGGERLEFT] = value;
    else if (event->axis % 2 == 0)
        pad->sticks[event->axis / 2].x = value;
    else
        pad->sticks[event->axis / 2].y = -value;
    tp_pad_follow_axes(pad);
}

void tp_gamepads_take_event(TpGamepads *gamepads, const SDL_Event *event, TpInput *input)
{
    int place;
    switch (gamepads->started ? event->type : 0) {
    case SDL_CONTROLLERDEVICEREMOVED:
        place = place_of(gamepads, event->cdevice.which);
        if (place >= 0) {
            unplug(gamepads, place, input);
            tp_log_info("gamepad %d is gone", place + 1);
        }
        fill_places(gamepads, input);
        break;
    case SDL_CONTROLLERDEVICEADDED:
        fill_places(gamepads, input);
        break;
    case SDL_CONTROLLERBUTTONDOWN:
    case SDL_CONTROLLERBUTTONUP:
        place = place_of(gamepads, event->cbutton.which);
        if (place >= 0 && event->cbutton.button <= TP_PAD_RIGHT)
            tp_switch_set(&input->pads[place].buttons[event->cbutton.button],
                          event->type == SDL_CONTROLLERBUTTONDOWN);
        break;
    case SDL_CONTROLLERAXISMOTION:
        place = place_of(gamepads, event->caxis.which);
        if (place >= 0)
            move_axis(&input->pads[place], &event->caxis);
        break;
    default:
        break;
    }
}
