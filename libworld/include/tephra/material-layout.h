/* The layout of compiled materials: one array of 32-bit words, which holds the categories, then a
 * record for every possible material id, then the rules. A record of zeros is inert. Shaders
 * include this file too, so it has only macros. */
#ifndef TP_MATERIAL_LAYOUT_H
#define TP_MATERIAL_LAYOUT_H

#define TP_MATERIAL_IDS 4096u
#define TP_RECORD_WORDS 8u /* of a material or a rule */

#define TP_TABLE_CATEGORIES 0u
#define TP_TABLE_MATERIALS 16u
#define TP_TABLE_RULES (TP_TABLE_MATERIALS + TP_MATERIAL_IDS * TP_RECORD_WORDS)

/* A category is one word. Each direction has two bits at its shift, for the urge to move that way:
 * 3 for the first choice down to 0 for never. The high half has a bit for each category that it
 * swaps with. Category 0 is that of inert cells: it is all zeros, and nothing swaps with it. */
#define TP_MOVE_DOWN 0u
#define TP_MOVE_DOWN_LEFT 2u
#define TP_MOVE_DOWN_RIGHT 4u
#define TP_MOVE_LEFT 6u
#define TP_MOVE_RIGHT 8u
#define TP_MOVE_UP 10u
#define TP_MOVE_UP_LEFT 12u
#define TP_MOVE_UP_RIGHT 14u
#define TP_FIRST_URGE 3u
#define TP_SWAPS_SHIFT 16u

/* The words of a material. */
#define TP_MATERIAL_TRAITS 0u
#define TP_MATERIAL_THERMAL 1u
#define TP_MATERIAL_PARTNERS 2u /* bit (id % 32) for each material that a rule has it touch */
#define TP_MATERIAL_RULES 3u
#define TP_MATERIAL_AGEING 4u /* 65536ths of a step of age in a tick */
#define TP_MATERIAL_WARMTH 5u /* of a new cell */
#define TP_MATERIAL_COLOR 6u  /* red in the low byte, then green, blue and alpha */
#define TP_MATERIAL_FINISH 7u /* colour variation in the low byte, then glow */

/* Traits: all that movement needs, so that it costs one look-up a cell. */
#define TP_TRAIT_CATEGORY 0xfu
#define TP_TRAIT_FLUIDITY_SHIFT 4u /* 1 to 16 sixteenths */
#define TP_TRAIT_FLUIDITY 0x1fu
#define TP_TRAIT_BUOYANT 0x200u    /* displaces what is heavier, not what is lighter */
#define TP_TRAIT_MIXES 0x400u      /* diffuses among others that do */
#define TP_TRAIT_LEVELS 0x800u     /* seeks its own level */
#define TP_TRAIT_TOUCHES 0x1000u   /* has a rule about a neighbour */
#define TP_TRAIT_UNSTABLE 0x2000u  /* can change alone at room temperature */
#define TP_TRAIT_SENSITIVE 0x4000u /* can change alone at some temperature */
#define TP_TRAIT_PROBES 0x8000u    /* levels, or slumps as a powder */
#define TP_TRAIT_RANK_SHIFT 20u    /* its place in the order of densities */

/* Heat. Warmth is temperature in 32nds of a degree above room temperature, signed. A cell stores
 * energy, and warmth = energy * response >> 14, where the response is inverse to heat capacity. */
#define TP_WARMTH_PER_DEGREE 32
#define TP_RESPONSE_SHIFT 14u
#define TP_THERMAL_RESPONSE 0x7fffu /* 1024 to 16384 */
#define TP_LEAST_RESPONSE 1024u
#define TP_THERMAL_FIXED 0x8000u         /* gives and takes heat without changing */
#define TP_THERMAL_CONDUCTANCE_SHIFT 16u /* 4096ths of a difference that flow in a tick */
#define TP_MOST_CONDUCTANCE 1024u

/* A material's rules lie in a row: those about a neighbour, then those of the cell alone. */
#define TP_RULES_FIRST 0x3ffffu
#define TP_RULES_TOUCHING_SHIFT 18u
#define TP_RULES_ALONE_SHIFT 25u
#define TP_RULES_COUNT 0x7fu

/* The words of a rule. Each outcome is a material, then a warmth; either may be TP_RULE_KEEP. */
#define TP_RULE_SUBJECT 0u /* the neighbour's material, or the least age for a cell alone */
#define TP_RULE_ABOVE 1u   /* warmth, exclusive */
#define TP_RULE_BELOW 2u
#define TP_RULE_CHANCE 3u /* out of TP_CERTAIN */
#define TP_RULE_OWN_OUTCOME 4u
#define TP_RULE_OTHER_OUTCOME 6u
#define TP_RULE_KEEP 0x80000000u
#define TP_CERTAIN 0x1000000u

/* The age at which a lifetime is over. */
#define TP_FULL_AGE 255u

#endif
