/* For fragment shaders that stretch a picture with a nearest sampler. At a zoom such as 2.5, whole
 * rows of pixel centres lie exactly between two texels, and each driver's rounding would pick its
 * own side. A sixty-fourth of a pixel settles it. */
vec4 nearest_texel(sampler2D picture, vec2 place)
{
    return texture(picture, place + (dFdx(place) + dFdy(place)) / 64.0);
}
