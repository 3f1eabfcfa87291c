/* The two last words of a quad, which say what it shows. Both C and the quad shaders read this.
 *
 *   kind     origin                                    extent
 *   solid
 *   texture  0-13 x   14-27 y   28 transposed          0-13 width - 1   14-27 height - 1
 *   shape    the outline's colour                      0-7 form   8-27 the outline's width
 *
 * The top bits of `extent` are the kind, QUAD_UNLIT and QUAD_ADDS. */
#ifndef TP_QUAD_BITS_H
#define TP_QUAD_BITS_H

#define QUAD_SIDE_BITS 14u
#define QUAD_SIDE_MASK 0x3fffu
#define QUAD_TRANSPOSED 0x10000000u
#define QUAD_ADDS 0x10000000u
#define QUAD_UNLIT 0x20000000u

#define QUAD_KIND 0xc0000000u
#define QUAD_SOLID 0u
#define QUAD_SHAPE 0x40000000u
#define QUAD_NEAREST 0x80000000u
#define QUAD_SMOOTH 0xc0000000u

/* A form from 3 up is a polygon with that many sides. */
#define QUAD_FORM 0xffu
#define QUAD_ELLIPSE 0u
#define QUAD_CAPSULE 1u /* round at its left and right */
#define QUAD_CHECKS 2u  /* magenta and black, for a texture that is missing */

/* In units of half the quad's height. */
#define QUAD_OUTLINE_SHIFT 8u
#define QUAD_OUTLINE_WHOLE 0xfffffu

/* Only on the screen, in place of that polygon: a rectangle with round corners. Its outline's bits
 * are the radius above the outline's width, both in whole units. */
#define QUAD_BOX 0xffu
#define QUAD_BOX_BITS 10u
#define QUAD_BOX_MASK 0x3ffu

#endif
