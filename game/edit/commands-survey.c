/* What a viewport needs to know beside the picture, and only the game can work out. */
#include "edit/handlers.h"
#include "edit/members.h"
#include "render/bounds.h"
#include "render/placing.h"

#include <tephra/shapes.h>
#include <tephra/text.h>
#include <tephra/tilemap.h>

#define MAX_MARKERS 256

typedef struct {
    TpRect area;
} SurveyArguments;

TP_SETTINGS(SurveyArguments,
            TP_FIELD(area, .help = "[x, y, width, height] in the world, from its bottom left"));

typedef struct {
    TpMeasuring measuring;
    TpPlacing placing;
    TpRect area;
} Survey;

static Survey begin(const TpCall *call)
{
    TpStage *stage = call->stage;
    TpVec2 eye = tp_graphics_eye(call->game->graphics, stage, (TpMoment){0});
    return (Survey){
        {stage->world, tp_fonts_new(NULL, call->game->database), stage->pixels},
        tp_placing(stage->world, (TpMoment){0}, eye),
        ((const SurveyArguments *)call->own)->area,
    };
}

static void survey_clear(Survey *survey)
{
    tp_fonts_free(survey->measuring.fonts);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Survey, survey_clear)

static bool holds(TpRect area, TpVec2 point)
{
    return point.x >= area.x && point.x <= area.x + area.width && point.y >= area.y &&
           point.y <= area.y + area.height;
}

static bool lies_within(const Survey *survey, TpEntity entity)
{
    Transform place;
    TpRect box;
    if (!tp_place(&survey->placing, entity, &place))
        return false;
    if (!tp_drawn_bounds(&survey->measuring, entity, &box))
        return tp_has(survey->placing.world, entity, Transform) &&
               holds(survey->area, place.position);
    for (unsigned corner = 0; corner < 4; corner++) {
        TpVec2 local = {box.x + (corner & 1) * box.width, box.y + (corner >> 1) * box.height};
        if (!holds(survey->area, tp_transform_point(&place, local)))
            return false;
    }
    return true;
}

static bool command_within(TpCall *call, GError **error)
{
    g_auto(Survey) survey = begin(call);
    g_autoptr(GArray) all = tp_world_entities(call->stage->world);
    g_autoptr(GArray) within = g_array_new(false, false, sizeof(TpEntity));
    for (guint i = 0; i < all->len; i++) {
        if (lies_within(&survey, g_array_index(all, TpEntity, i)))
            g_array_append_val(within, g_array_index(all, TpEntity, i));
    }
    tp_call_answer_ids(call, within);
    return true;
}

static void write_outline(const Survey *survey, const char *id, GString *out)
{
    const TpWorld *world = survey->placing.world;
    TpEntity entity = id ? tp_find_id(world, id) : 0;
    if (!entity)
        return;
    tp_json_write_key(out, id);
    g_string_append_c(out, '{');
    TpRect bounds;
    if (tp_drawn_bounds(&survey->measuring, entity, &bounds))
        tp_write_rect_member(out, "bounds", bounds);
    Transform drawn;
    TpVec2 origin = tp_world_transform(world, entity).position;
    if (survey->placing.inherits && tp_place(&survey->placing, entity, &drawn))
        tp_write_floats_member(
            out, "shift", (float[]){drawn.position.x - origin.x, drawn.position.y - origin.y}, 2);
    g_string_append_c(out, '}');
}

static void write_markers(const Survey *survey, TpWorld *world, GString *out)
{
    TpRows rows = tp_query(world, .with = {TP_ID(Transform)},
                           .without = {TP_ID(Sprite), TP_ID(Shape), TP_ID(Line), TP_ID(Text),
                                       TP_ID(Tilemap), TP_ID(PixelBody)});
    unsigned count = 0;
    while (count < MAX_MARKERS && tp_rows_next(&rows)) {
        for (uint32_t i = 0; i < rows.count && count < MAX_MARKERS; i++) {
            TpEntity entity = tp_rows_entity(&rows, i);
            Transform place;
            TpIdBuffer buffer;
            if (!tp_place(&survey->placing, entity, &place) || !holds(survey->area, place.position))
                continue;
            tp_json_write_string(g_string_append(out, count++ ? ", {\"id\": " : "{\"id\": "),
                                 tp_id(world, entity, buffer));
            tp_write_floats_member(out, "position", (float[]){place.position.x, place.position.y},
                                   2);
            g_string_append_c(out, '}');
        }
    }
}

static bool command_survey(TpCall *call, GError **error)
{
    JsonNode *ids = tp_json_member(call->json, "ids");
    if (ids && !JSON_NODE_HOLDS_ARRAY(ids))
        return tp_json_expected(ids, "a list of ids", error);
    g_auto(Survey) survey = begin(call);
    GString *out = g_string_append_c(call->result, '{');

    TpCamera camera = tp_graphics_camera(call->stage, call->game->project->window.size);
    camera.size = camera.picture.x ? camera.picture : camera.size;
    tp_write_rect_member(out, "camera", tp_camera_visible(&camera));
    TpIVec2 sand = tp_stage_sand_size(call->stage);
    g_string_append_printf(out, ", \"sand\": [%d, %d], \"physics\": \"%s\", \"outlines\": {",
                           sand.x, sand.y,
                           call->stage->solver == TP_SOLVER_RIGID ? "rigid" : "arcade");
    for (guint i = 0; ids && i < json_array_get_length(json_node_get_array(ids)); i++)
        write_outline(&survey, tp_json_string(json_array_get_element(json_node_get_array(ids), i)),
                      out);
    g_string_append(out, "}, \"markers\": [");
    if (tp_call_has(call, "area"))
        write_markers(&survey, call->stage->world, out);
    g_string_append(out, "]}");
    return true;
}

static const TpJsonArgument json_arguments[] = {
    {"ids", "The entities to outline; those that are gone are left out"},
    {0},
};

static const TpCommand commands[] = {
    {"entity.within", command_within, 0, "area", "world",
     "Lists the entities that lie wholly in a part of the world"},
    {"scene.survey", command_survey, 0, NULL, "ids|area|world",
     "Gives the camera's frame, outlines, and the entities in an area that draw nothing"},
};

TP_COMMAND_SET(survey, commands, .arguments = TP_TYPE(SurveyArguments),
               .json_arguments = json_arguments);
