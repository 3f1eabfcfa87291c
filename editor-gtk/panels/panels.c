#include "panels.h"

const TpPanelInfo tp_panels[] = {
    {tp_viewport_panel_new, {"viewport", "Scene", TP_HOME_CENTRE}},
    {tp_game_panel_new, {"game", "Game", TP_HOME_CENTRE}},
    {tp_canvas_panel_new, {"canvas", "Canvas", TP_HOME_CENTRE}},
    {tp_animator_panel_new, {"animator", "Animator", TP_HOME_CENTRE}},

    {tp_hierarchy_panel_new, {"hierarchy", "Hierarchy", TP_HOME_LEFT}},

    {tp_inspector_panel_new, {"inspector", "Inspector", TP_HOME_RIGHT}},

    {tp_console_panel_new, {"console", "Console", TP_HOME_BOTTOM}},
    {tp_profiler_panel_new, {"profiler", "Profiler", TP_HOME_BOTTOM}},
    {tp_statistics_panel_new, {"statistics", "Statistics", TP_HOME_BOTTOM}},
    {tp_tiles_panel_new, {"tiles", "Tile Map", TP_HOME_BOTTOM}},
    {tp_animation_panel_new, {"animation", "Animation", TP_HOME_BOTTOM}},

    {tp_assets_panel_new, {"assets", "Assets", TP_HOME_LOWER_LEFT}},
    {tp_settings_panel_new, {"settings", "Settings", TP_HOME_RIGHT}},
    {tp_history_panel_new, {"history", "History", TP_HOME_RIGHT}},
    {NULL},
};
