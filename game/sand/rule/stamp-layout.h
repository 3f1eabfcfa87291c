/* The words that stamp.c and rule/stamp.h pass to each other.
 *
 * A stamp is three words:
 *
 *   slot     0-19 the slot, and the flags below
 *   cell     x, and y above bit 16; of the grid, not of the planes
 *   detail   to create: the material
 *            to crumble or place: 0-11 and 12-23 the push, 24-30 the reach, 31 the side
 *
 * The push is how far the body has just carried that point, signed. The reach is the body's size.
 *
 * A slot is three words too: matter (0 once the pixel is gone), heat, and the cell that it is in.
 * A report is 0, or the slot and the pixel's new material, which is air if it has left the body. */
#ifndef TP_SAND_STAMP_LAYOUT_H
#define TP_SAND_STAMP_LAYOUT_H

#define STAMP_WORDS 3u
#define STAMP_NOWHERE 0xffffffffu

#define STAMP_SLOT 0xfffffu
#define STAMP_COPY 0x100000u /* a second cell for the pixel, whose own fate does not count */
#define STAMP_RESTS \
    0x200000u /* it is placed where it is lifted, and nothing else wakes that cell */
#define STAMP_TAKES 0x400000u /* to create: a cell of that material becomes the pixel */

#define STAMP_PUSH 0xffffffu
#define STAMP_PUSH_FRACTION 6u /* bits */
#define STAMP_REACH_SHIFT 24u
#define STAMP_REACH 0x7fu
#define STAMP_REACH_UNIT 4u /* cells */
#define STAMP_ON_THE_RIGHT 0x80000000u

#define STAMP_REPORT_SHIFT 12u
#define STAMP_READ_BODY 16u /* TP_CELL_BODY */

/* The results start with a count of the displaced cells, and claims on where those may go. Then
 * come the reports, or else the displaced cells. */
#define STAMP_CLAIMS 0x4000u
#define STAMP_RESULTS (1u + STAMP_CLAIMS)
#define STAMP_DISPLACED_WORDS 4u

#endif
