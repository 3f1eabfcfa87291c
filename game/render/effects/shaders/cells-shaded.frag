#version 450
/* Each cell shaded by what lies around it, and lit. `second` holds the gases. */
#include "layer.glsl"

const vec2 RING[8] = vec2[](vec2(1, 0), vec2(0.7, 0.7), vec2(0, 1), vec2(-0.7, 0.7), vec2(-1, 0),
                            vec2(-0.7, -0.7), vec2(0, -1), vec2(0.7, -0.7));

/* Where relief seems to be lit from. */
const vec2 SKY = vec2(-0.45, 0.89);

float lattice(ivec2 point)
{
    uint bits = uint(point.x) * 0x9e3779b1u ^ uint(point.y) * 0x85ebca77u;
    bits = (bits ^ bits >> 15) * 0x2c1b3c6du;
    return float((bits ^ bits >> 13) & 0xffffu) / 65535.0;
}

/* Smooth, from -1 to 1, with features about a unit across. */
float noise(vec2 point)
{
    ivec2 corner = ivec2(floor(point));
    vec2 part = smoothstep(0.0, 1.0, fract(point));
    float low = mix(lattice(corner), lattice(corner + ivec2(1, 0)), part.x);
    float high = mix(lattice(corner + ivec2(0, 1)), lattice(corner + ivec2(1, 1)), part.x);
    return 2.0 * mix(low, high, part.y) - 1.0;
}

/* Two layers of noise that slide past each other, so that the pattern changes in place. */
float churn(vec2 point, float speed)
{
    float drift = frame.seconds * speed;
    return 0.6 * noise(point + drift * vec2(0.8, 0.3)) +
           0.4 * noise(mat2(1.5, 0.8, -0.8, 1.5) * point - drift * vec2(0.9, -0.5));
}

/* How much of a place is solid, and how much is solid or liquid. */
vec2 filling_of(vec4 traits)
{
    float solid = min(2.7 * solidity_of(traits), 1.0);
    return vec2(solid, min(solid + liquidity_of(traits), 1.0));
}

struct Surroundings {
    float facing; /* -1 to 1: how far the nearest face of a solid is turned to the sky */
    float buried; /* 0 to 1: how much is solid, far around */
    float bank;   /* the same close by */
    float depth;  /* 0 to 1: how much lies above */
};

Surroundings surroundings_of(vec2 cell)
{
    Surroundings around = Surroundings(0.0, 0.0, 0.0, 0.0);
    for (int i = 0; i < 8; i++) {
        /* Each cell looks at distances of its own, which turns bands into grain. */
        float scatter = lattice(ivec2(cell) + 977 * i);
        float near = filling_of(traits_around(cell + RING[i] * (1.2 + float(i & 1)))).x;
        around.facing -= dot(RING[i], SKY) * near / 2.5;
        around.bank += near / 8.0;
        around.buried += filling_of(traits_around(cell + RING[i] * (4.0 + 16.0 * scatter))).x / 8.0;

        float stage = float(i) + scatter;
        float height = 0.5 + stage * (1.5 + 0.4 * stage);
        vec2 above = cell + height * vec2(((i & 1) == 0 ? 0.2 : -0.2), 1.0);
        around.depth += filling_of(traits_around(above)).y / 8.0;
    }
    return around;
}

vec4 shade_solid(vec4 color, vec2 cell, Surroundings around)
{
    float strata = noise(cell * vec2(0.035, 0.16) + 1.2 * noise(cell * 0.03));
    float buried = smoothstep(0.5, 1.0, around.buried);
    color.rgb *= 1.04 + 0.32 * around.facing + 0.07 * strata * buried;
    color.rgb *= mix(vec3(1.0), vec3(0.66, 0.65, 0.72), buried);
    return color;
}

/* What can be seen through has a bright edge, and glints in slanting streaks. */
vec4 shade_glass(vec4 color, vec2 cell)
{
    float edge = 0.0;
    for (int i = 0; i < 8; i += 2)
        edge += solidity_of(traits_at(cell + RING[i])) == 0.0 ? 0.6 + 0.4 * dot(RING[i], SKY) : 0.0;
    float glint = smoothstep(0.3, 0.7, noise(vec2(0.3 * (cell.x - cell.y), 0.02 * cell.y)));
    return mix(color * 0.72, vec4(1.0), min(0.35 * edge, 0.45) + 0.13 * glint);
}

/* A solid that glows with heat loses its own colour, and is cooler at its skin. */
vec4 shade_ember(vec4 color, Surroundings around)
{
    vec3 hue = color.rgb / max(brightest(color.rgb), 1e-3);
    color.rgb *= pow(max(hue, 1e-3), (1.25 - around.bank) * vec3(1.0, 1.0, 2.5));
    return color;
}

vec4 shade_liquid(vec4 color, vec2 cell, Surroundings around, float surface, float ripple)
{
    /* Deep down, the channels that the liquid has least of are the first to go. */
    vec3 hue = color.rgb / max(brightest(color.rgb), 1e-3);
    float clarity = min((1.0 - color.a) * 5.0, 1.0);
    vec3 shallows = 1.15 + 1.4 * (1.0 - hue) * hue * clarity;
    color.rgb *= mix(shallows, 0.32 + 0.3 * hue, around.depth);
    color *= mix(1.0 - 0.3 * clarity, 1.0, around.depth);

    float caustic = pow(1.0 - abs(ripple), 10.0) * (1.0 - 0.85 * around.depth) * clarity;
    vec3 sheen = mix(hue, vec3(1.0), 0.5);
    color.rgb += sheen * (0.17 * caustic + surface * (0.2 + 0.12 * clarity + 0.15 * ripple));
    return color;
}

/* A melt wells up in bright veins, and has a darker skin where it meets a bank. */
vec4 shade_melt(vec4 color, Surroundings around, float surface, float ripple)
{
    float vein = pow(1.0 - abs(ripple), 5.0);
    float heat = 0.75 * vein + 0.5 * surface + 0.09 - 0.45 * around.depth - 0.9 * around.bank;
    vec3 hue = color.rgb / max(brightest(color.rgb), 1e-3);
    color.rgb *= 1.0 + heat * mix(vec3(1.7), vec3(0.55), hue);
    return color;
}

vec4 soft_gas(vec4 own, vec2 cell)
{
    vec4 cloud = 0.16 * second_at(cell);
    for (int i = 0; i < 8; i++) {
        cloud += 0.065 * second_at(cell + RING[i] * 2.0);
        cloud += 0.04 * second_at(cell + mat2(0.92, 0.38, -0.38, 0.92) * RING[i] * 4.2);
    }

    /* Thin gas is made more of, so that scattered cells read as a mist. */
    cloud *= 1.0 + 1.8 * (1.0 - smoothstep(0.0, 0.45, max(cloud.a, brightest(cloud.rgb))));
    return mix(cloud, own, 0.1);
}

/* Flame is the gas that is brighter than it is opaque. Where its cells crowd, they run together
 * into a tongue with a pale core. */
vec4 with_flame(vec4 cloud, vec2 cell)
{
    vec4 near = vec4(0.0);
    for (int i = 1; i < 8; i += 2)
        near += 0.25 * second_at(cell + RING[i] * vec2(1.0, 2.0) - vec2(0.0, 0.5));
    float flame = max(brightest(near.rgb) - near.a, 0.0);
    vec3 hue = near.rgb / max(brightest(near.rgb), 1e-3);
    flame *= 1.0 + 0.6 * noise(vec2(0.3, 0.14) * cell - vec2(0.0, 7.0 * frame.seconds));
    cloud.rgb *= mix(vec3(1.0), hue, 0.6 * smoothstep(0.0, 0.05, flame));
    cloud.rgb += hue * mix(hue, vec3(1.0), min(1.5 * flame, 1.0)) * (3.0 * flame / (0.8 + flame));
    return cloud;
}

void main()
{
    if (!in_grid(world)) {
        result = layer_with(vec4(0.0), 0.0);
        return;
    }
    vec2 cell = floor(world) + 0.5;
    vec4 color = color_at(cell);
    vec4 traits = traits_at(cell);
    float glow = glow_of(traits);

    if (is_gas(traits)) {
        color = with_flame(mix(soft_gas(color, cell), color, 0.3 * glow), cell);
        glow = max(glow, 2.0 * (brightest(color.rgb) - color.a));
    } else {
        Surroundings around = surroundings_of(cell);
        if (liquidity_of(traits) == 0.0) {
            vec4 opaque = mix(shade_solid(color, cell, around), shade_ember(color, around),
                              min(1.5 * glow, 1.0));
            color = solidity_of(traits) < 0.25 ? shade_glass(color, cell) : opaque;
        } else {
            float surface = is_gas(traits_at(cell + vec2(0.0, 1.0))) ? 1.0 : 0.0;
            float molten = smoothstep(0.3, 0.8, glow);
            float ripple = churn(cell * vec2(0.075, 0.14), molten > 0.5 ? 0.15 : 0.5);
            color = mix(shade_liquid(color, cell, around, surface, ripple),
                        shade_melt(color, around, surface, ripple), molten);
        }
    }
    result = layer_with(color, glow);
}
