#include "render/gather.h"

#include <tephra/shapes.h>

TP_COMPONENT(Shape, TP_FIELD(radius, .initial = 16, .min = 0, .unit = "px"),
             TP_FIELD(sides, .help = "Under 3 for a circle"),
             TP_FIELD(fill, .initial = {255, 255, 255, 255}),
             TP_FIELD(outline, .initial = {0, 0, 0, 255}),
             TP_FIELD(outline_width, .min = 0, .unit = "px", .help = "It lies inside the radius"),
             TP_BLEND_FIELD, TP_DEPTH_FIELDS);

TP_COMPONENT(Line, TP_FIELD(points, .element = TP_KIND_VEC2, .unit = "px"),
             TP_FIELD(width, .initial = 1, .min = 0, .unit = "px"),
             TP_FIELD(color, .initial = {255, 255, 255, 255}),
             TP_FIELD(closed, .help = "Joins its last point to its first"), TP_BLEND_FIELD,
             TP_DEPTH_FIELDS);

static void gather_shape(const TpGatherer *gatherer, TpEntity entity, const void *component,
                         const Transform *place)
{
    const Shape *shape = component;
    TpQuad quad = tp_shape_quad(place->position, shape->radius,
                                shape->sides < 3 ? QUAD_ELLIPSE : shape->sides, shape->fill,
                                shape->outline, shape->outline_width);
    quad.size = (TpVec2){quad.size.x * place->scale.x, quad.size.y * place->scale.y};
    quad.rotation = place->rotation;
    quad.extent |= tp_quad_blending(shape->blend);
    if (quad.size.x != 0 && quad.size.y != 0)
        tp_quads_add(gatherer->quads, &quad, TP_NO_SHEET,
                     tp_depth(shape->layer, shape->order, entity));
}

void tp_gather_shapes(const TpGatherer *gatherer)
{
    tp_gather_each(gatherer, TP_ID(Shape), gather_shape);
}

static void gather_line(const TpGatherer *gatherer, TpEntity entity, const void *component,
                        const Transform *place)
{
    const Line *line = component;
    size_t count;
    const TpVec2 *points = tp_list_items(gatherer->store, line->points, &count);
    count /= sizeof *points;
    float width = line->width * sqrtf(fabsf(place->scale.x * place->scale.y));
    for (size_t i = line->closed && count > 2 ? 0 : 1; i < count && width > 0; i++) {
        TpQuad quad = tp_line_quad(tp_transform_point(place, points[(i + count - 1) % count]),
                                   tp_transform_point(place, points[i]), width, line->color);
        quad.extent |= tp_quad_blending(line->blend);
        tp_quads_add(gatherer->quads, &quad, TP_NO_SHEET,
                     tp_depth(line->layer, line->order, entity));
    }
}

void tp_gather_lines(const TpGatherer *gatherer)
{
    tp_gather_each(gatherer, TP_ID(Line), gather_line);
}
