/* The pictures that effects/cells.h describes. Past its edges the grid seems to go on as it ended,
 * so that no rim is drawn there; what must stop at an edge asks in_grid(). */

layout(binding = EFFECTS_BINDING_COLOR) uniform sampler2D cell_colors;
layout(binding = EFFECTS_BINDING_TRAITS) uniform sampler2D cell_traits;

#define glow_of(traits) (traits).r
#define solidity_of(traits) (traits).g
#define liquidity_of(traits) (traits).b
#define heat_of(traits) (traits).a

bool in_grid(vec2 point)
{
    return all(greaterThanEqual(point, vec2(0.0))) && all(lessThan(point, frame.grid));
}

vec2 cell_texel(vec2 point)
{
    return max(min(point, frame.grid - 0.5), vec2(0.5)) + frame.border;
}

/* Of the one cell at a point, and blended from the four around it. */
#define color_at(point) texelFetch(cell_colors, ivec2(cell_texel(point)), 0)
#define traits_at(point) texelFetch(cell_traits, ivec2(cell_texel(point)), 0)
#define color_around(point) textureLod(cell_colors, cell_texel(point) * frame.cell_uv, 0.0)
#define traits_around(point) textureLod(cell_traits, cell_texel(point) * frame.cell_uv, 0.0)

bool is_gas(vec4 traits)
{
    return solidity_of(traits) + liquidity_of(traits) == 0.0;
}

/* What glows does not stand in the way of light, or it would hide its own. */
float blocking_of(vec4 traits)
{
    return max(solidity_of(traits) - 2.0 * glow_of(traits), 0.0);
}
