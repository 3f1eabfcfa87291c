/* The layout of compiled materials: one array of 32-bit words, which holds a record for every
 * possible material id, and then the rules. Words that are used together share a quad, an aligned
 * group of four, which is one load. Shaders include this file too, so it has only macros. */
#ifndef TP_MATERIAL_LAYOUT_H
#define TP_MATERIAL_LAYOUT_H

#define TP_MATERIAL_IDS 4096u
#define TP_RECORD_WORDS 16u /* of a material or a rule */
#define TP_TABLE_RULES (TP_MATERIAL_IDS * TP_RECORD_WORDS)

/* The words of a material. "A | B" puts A in the low half and B in the high one. */
#define TP_MATERIAL_TRAITS 0u   /* traits | moves */
#define TP_MATERIAL_SWAPS 1u    /* its category and grip | those it swaps with, and its stiffness */
#define TP_MATERIAL_NATURE 2u   /* see below */
#define TP_MATERIAL_DEBRIS 3u   /* what a blast breaks it into | its hardness */
#define TP_MATERIAL_THERMAL 4u  /* response and flags | conductance */
#define TP_MATERIAL_PLATEAUS 5u /* the lower | the upper, in coarse warmth */
#define TP_MATERIAL_CALM 6u /* coarse sensible heats, between which no rule of its own applies */
#define TP_MATERIAL_AFFINITY                                                                    \
    7u                         /* a bit for each class that it is in | that a rule has it touch \
                                */
#define TP_MATERIAL_LATENT 8u  /* the lengths of the two plateaus, in coarse warmth */
#define TP_MATERIAL_WARMTH 9u  /* of a new cell */
#define TP_MATERIAL_TAGS 10u   /* two words, with a bit for each tag that a rule names */
#define TP_MATERIAL_RULES 12u  /* the number of its first rule */
#define TP_MATERIAL_COUNTS 13u /* of its rules: see below */
#define TP_MATERIAL_AGEING 14u /* see below */
#define TP_MATERIAL_COLOR 15u  /* red in the low byte, then green, blue and alpha */

/* Traits. Cells only ever compare densities, so a place in their order says all. */
#define TP_TRAIT_RANK 0x7ffu
#define TP_TRAIT_MIXES 0x800u    /* diffuses among others that do */
#define TP_TRAIT_LEVELS 0x1000u  /* seeks its own level */
#define TP_TRAIT_PROBES 0x2000u  /* levels, or slumps as a powder */
#define TP_TRAIT_ACTIVE 0x4000u  /* may change, or change others, with a heat word of 0 */
#define TP_TRAIT_BUOYANT 0x8000u /* displaces what is heavier, not what is lighter */

/* Moves. Each direction has two bits at its shift, for the urge to move that way: 3 for the first
 * choice down to 0 for never. */
#define TP_MOVE_DOWN 0u
#define TP_MOVE_DOWN_LEFT 2u
#define TP_MOVE_DOWN_RIGHT 4u
#define TP_MOVE_LEFT 6u
#define TP_MOVE_RIGHT 8u
#define TP_MOVE_UP 10u
#define TP_MOVE_UP_LEFT 12u
#define TP_MOVE_UP_RIGHT 14u
#define TP_FIRST_URGE 3u

/* Each half of the swaps has a bit for each category, and above those a number of sixteenths. Grip
 * is the share of grains that never roll; stiffness is how often a cell declines to slide. */
#define TP_SWAPS_CATEGORIES 0xfffu
#define TP_SWAPS_SIXTEENTHS_SHIFT 12u

/* Nature. */
#define TP_NATURE_GAS 1u
#define TP_NATURE_LIQUID 2u
#define TP_NATURE_POWDER 4u
#define TP_NATURE_SOLID 8u
#define TP_NATURE_KIND 0xfu
#define TP_NATURE_CATEGORY_SHIFT 4u /* 4 bits: its number, from 1 */
#define TP_NATURE_RUN_SHIFT 8u      /* 8 bits: 16ths of a cell across, for a cell down its piles */
#define TP_NATURE_VARIATION_SHIFT 16u
#define TP_NATURE_GLOW_SHIFT 24u

#define TP_HARDNESS_STEPS 16 /* in a unit of hardness or force */
#define TP_UNBREAKABLE 1600u

/* Heat. Warmth is temperature in 32nds of a degree above room temperature, signed. A cell stores
 * energy, and its sensible heat is energy * response >> 13: the warmth that it would have if none
 * of that were latent. Warmth follows it, but stands still for the length of each plateau. */
#define TP_WARMTH_PER_DEGREE 32
#define TP_COARSE_SHIFT 3u /* coarse warmth fits 16 signed bits */
#define TP_RESPONSE_SHIFT 13u
#define TP_THERMAL_RESPONSE 0x3fffu /* 512 to 8192, inverse to heat capacity */
#define TP_LEAST_RESPONSE 512u
#define TP_THERMAL_EARLY 0x4000u  /* has early rules; here since that is when it is asked */
#define TP_THERMAL_FIXED 0x8000u  /* gives and takes heat without changing */
#define TP_MOST_CONDUCTANCE 1024u /* 4096ths of a difference that flow in a tick */
#define TP_NO_BOUNDS 0x7fff8000u  /* as plateaus or calm */
#define TP_COLDEST (-293 * 32)    /* warmth */
#define TP_HOTTEST (3980 * 32)
#define TP_LONGEST_PLATEAU 16000 /* coarse */

/* A material's rules lie in a row, each sort by priority: those about a neighbour, then the early
 * and the late ones of the cell alone. Each count has ten bits. */
#define TP_COUNT_MASK 0x3ffu
#define TP_COUNT_EARLY_SHIFT 10u
#define TP_COUNT_LATE_SHIFT 20u

/* Ageing. */
#define TP_AGEING_RATE 0xffffffu    /* 65536ths of a step of age in a tick */
#define TP_AGEING_VARIES 0x1000000u /* from cell to cell */
#define TP_FULL_AGE 255u

/* The words of a rule. */
#define TP_RULE_ABOVE 0u /* warmth, exclusive */
#define TP_RULE_BELOW 1u
#define TP_RULE_CHANCE 2u   /* out of TP_CERTAIN */
#define TP_RULE_PRIORITY 3u /* signed */
#define TP_RULE_IDENTITY 4u /* what the neighbour's id + (category << 12) is | under this mask */
#define TP_RULE_TAGS 5u     /* two words: the neighbour has all of these */
#define TP_RULE_AGES 7u     /* the least | the most */
#define TP_RULE_OWN_OUTCOME 8u
#define TP_RULE_SPAWN 11u /* a material | a speed in 256ths of a cell a tick; 0 for none */
#define TP_RULE_OTHER_OUTCOME 12u
#define TP_RULE_BLAST 15u /* radius | force in hardness steps; 0 for none */
#define TP_CERTAIN 0x1000000u

/* The words of an outcome. */
#define TP_OUTCOME_MATERIAL                                                                    \
    0u                       /* an id or TP_KEEP_MATERIAL | the cell's own: 256ths to exchange \
                              */
#define TP_OUTCOME_WARMTH 1u /* or one of the two below */
#define TP_OUTCOME_HEAT 2u   /* sensible heat to add */
#define TP_KEEP_MATERIAL 0xffffu
#define TP_KEEP_WARMTH 0x80000000u  /* as far as the new material's plateaus allow */
#define TP_CARRY_WARMTH 0x80000001u /* even past them, so that very hot ice goes on to boil */

#endif
