/* What a sprite with no texture shows. Both C and the sprite shader read this. */

#define TP_SPRITE_SQUARE 0
#define TP_SPRITE_CIRCLE 1
#define TP_SPRITE_MISSING 2 /* magenta and black checks */
