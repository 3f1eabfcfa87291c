#include "entity-icons.h"

#include <tephra/reader-views.h>

/* The earlier ones win. The last is for all others. */
static const struct {
    const char *components;
    const char *icon;
} icons[] = {
    {"Camera|Camera3D", "camera-video-symbolic"},
    {"CharacterController", "emoji-people-symbolic"},
    {"Text", "font-x-generic-symbolic"},
    {"Tilemap", "view-app-grid-symbolic"},
    {"PixelBody", "tp-pixels-symbolic"},
    {"Sprite", "image-x-generic-symbolic"},
    {"Shape", "tp-ellipse-symbolic"},
    {"Line", "tp-line-symbolic"},
    {"Mesh", "tp-cube-symbolic"},
    {"Sun", "weather-clear-symbolic"},
    {"Sky", "weather-few-clouds-symbolic"},
    {"PointLight", "tp-bulb-symbolic"},
    {"Light|Lighting", "display-brightness-symbolic"},
    {"Emitter", "tp-fill-symbolic"},
    {"ParticleEmitter", "tp-particles-symbolic"},
    {"Joint", "insert-link-symbolic"},
    {"Collider|Collider3D", "tp-collider-symbolic"},
    {NULL, "tp-entity-symbolic"},
};

const char *tp_entity_icon_and_origin(TpContext *context, const TpKnownEntity *known,
                                      bool *from_prefab)
{
    TpReader *reader = tp_connection_reader(tp_context_connection(context));
    g_autoptr(GArray) types = g_array_new(FALSE, FALSE, sizeof(TpTypeId));
    if (!reader || !known ||
        tp_reader_types_of(reader, tp_context_world(context), known->entity, types) != TP_READ_OK)
        return NULL;
    unsigned best = G_N_ELEMENTS(icons) - 1;
    *from_prefab = false;
    for (unsigned i = 0; i < types->len; i++) {
        const TpType *type = tp_reader_type(reader, g_array_index(types, TpTypeId, i));
        for (unsigned each = 0; type && each < best; each++) {
            if (tp_names_find(icons[each].components, type->name) >= 0)
                best = each;
        }
        *from_prefab |= type && g_str_equal(type->name, "TpPrefabLink");
    }
    return icons[best].icon;
}

const char *tp_entity_icon(TpContext *context, const TpKnownEntity *known)
{
    return tp_entity_icon_and_origin(context, known, &(bool){false});
}
