/* What happens to cells where they are: heat flows, and the materials' rules turn one thing into
 * another. Of a material's rules, the first that fires is the only one. */
#ifndef TP_SAND_CHANGE_H
#define TP_SAND_CHANGE_H

#include "sand/rule/cell.h"

/* Heat */

/* What one cell loses the other gains, so energy is kept exactly. The flow is rounded by `dither`,
 * of 12 bits: cutting it short would freeze every gentle gradient. */
SHARED Pair conduct(Cell first, Lanes first_thermal, Cell second, Lanes second_thermal,
                    Lanes dither)
{
    Lanes difference =
        warmth_of(first.heat, first_thermal) - warmth_of(second.heat, second_thermal);
    Lanes conductance = least(first_thermal >> TP_THERMAL_CONDUCTANCE_SHIFT,
                              second_thermal >> TP_THERMAL_CONDUCTANCE_SHIFT);
    Lanes flows = exceeds(most(difference, -difference), splat(1u)) & ~is_zero(conductance) &
                  ~has(first_thermal & second_thermal, TP_THERMAL_FIXED);
    Lanes flow = (signed_shift(difference * conductance + dither, 12u) & flows)
                 << CELL_ENERGY_SHIFT;
    first.heat -= flow & ~has(first_thermal, TP_THERMAL_FIXED);
    second.heat += flow & ~has(second_thermal, TP_THERMAL_FIXED);

    Pair pair = pair_of(first, second);
    pair.live = flows;
    return pair;
}

SHARED Block conduct_in_block(Tables tables, Block block, Lanes draw)
{
    Lanes a = material_word(tables, block.a.matter, TP_MATERIAL_THERMAL);
    Lanes b = material_word(tables, block.b.matter, TP_MATERIAL_THERMAL);
    Lanes c = material_word(tables, block.c.matter, TP_MATERIAL_THERMAL);
    Lanes d = material_word(tables, block.d.matter, TP_MATERIAL_THERMAL);
    Pair top = conduct(block.a, a, block.b, b, draw & 0xfffu);
    Pair bottom = conduct(block.c, c, block.d, d, (draw >> 7u) & 0xfffu);
    Pair left = conduct(top.first, a, bottom.first, c, (draw >> 14u) & 0xfffu);
    Pair right = conduct(top.second, b, bottom.second, d, draw >> 20u);
    block.a = left.first;
    block.b = right.first;
    block.c = left.second;
    block.d = right.second;
    block.live |= top.live | bottom.live | left.live | right.live;
    return block;
}

/* Rules. A rule is named by the place of its first word among the rules. */

SHARED Lanes rule_word(Tables tables, Lanes rule, uint word)
{
    return look_up(tables + TP_TABLE_RULES + word, rule);
}

SHARED Lanes cell_warmth(Tables tables, Cell cell)
{
    return warmth_of(cell.heat, material_word(tables, cell.matter, TP_MATERIAL_THERMAL));
}

/* Gives the cell, in the lanes of `fired`, the outcome that starts at word `outcome` of `rule`. */
SELDOM Cell transformed(Tables tables, Cell cell, Lanes fired, Lanes rule, uint outcome, Lanes draw)
{
    Lanes material = rule_word(tables, rule, outcome);
    Lanes warmth = rule_word(tables, rule, outcome + 1u);
    Lanes keeps_material = same(material, splat(TP_RULE_KEEP));
    Lanes keeps_warmth = same(warmth, splat(TP_RULE_KEEP));
    material = pick(keeps_material, cell.matter, material) & CELL_MATERIAL;
    warmth = pick(keeps_warmth, cell_warmth(tables, cell), warmth);

    Cell result;
    result.traits = material_word(tables, material, TP_MATERIAL_TRAITS);
    result.matter = pick(keeps_material, cell.matter, new_matter(material, result.traits, draw));
    result.heat = heat_for(warmth, material_word(tables, material, TP_MATERIAL_THERMAL)) |
                  (cell.heat & CELL_AGE & keeps_material);
    return pick_cell(fired & ~(keeps_material & keeps_warmth), result, cell);
}

#ifndef GL_core_profile
typedef struct Verdict Verdict;
#endif

struct Verdict {
    Lanes possible; /* some rule's conditions hold */
    Lanes fired;
    Lanes rule; /* the one that fired */
};

/* Tries `count` rules from number `first`. A rule applies if its subject is between the two given,
 * and the cell's warmth is within its own bounds. */
SELDOM Verdict try_rules(Tables tables, Cell cell, Lanes first, Lanes count, Lanes least_subject,
                         Lanes most_subject, Lanes draw)
{
    Lanes warmth = cell_warmth(tables, cell);
    Verdict verdict;
    verdict.possible = splat(0u);
    verdict.fired = splat(0u);
    verdict.rule = splat(0u);
    for (uint i = 0u; any_lane(exceeds(count, splat(i))); i++) {
        Lanes applies = exceeds(count, splat(i));
        Lanes rule = ((first + i) & applies) * TP_RECORD_WORDS;
        Lanes subject = rule_word(tables, rule, TP_RULE_SUBJECT);
        applies &= ~exceeds(least_subject, subject) & ~exceeds(subject, most_subject);
        if (!any_lane(applies))
            continue;
        applies &= exceeds(warmth, rule_word(tables, rule, TP_RULE_ABOVE)) &
                   exceeds(rule_word(tables, rule, TP_RULE_BELOW), warmth);
        if (!any_lane(applies))
            continue;
        Lanes lucky = exceeds(rule_word(tables, rule, TP_RULE_CHANCE), redraw(draw, i + 1u) >> 8u);
        Lanes fires = applies & lucky & ~verdict.fired;
        verdict.possible |= applies;
        verdict.fired |= fires;
        verdict.rule |= rule & fires;
    }
    return verdict;
}

/* Neighbours */

/* A quick test with false positives: whether the cell has a rule about the other's material. */
SHARED Lanes may_touch(Lanes partners, Lanes other_matter)
{
    return has(partners >> (other_matter & 31u), 1u);
}

/* The rules of either cell about the other, in the lanes of `wanted`. A coin says whose go first.
 */
SELDOM Pair react(Tables tables, Pair pair, Lanes wanted, Lanes draw)
{
    Lanes turned = has(draw, 1u);
    Cell own = pick_cell(turned, pair.second, pair.first);
    Cell other = pick_cell(turned, pair.first, pair.second);
    for (uint side = 0u; side < 2u; side++) {
        draw = redraw(draw, 0x100u);
        Lanes rules = material_word(tables, own.matter, TP_MATERIAL_RULES);
        Lanes count = (rules >> TP_RULES_TOUCHING_SHIFT) & TP_RULES_COUNT & wanted;
        Lanes subject = other.matter & CELL_MATERIAL;
        Verdict verdict =
            try_rules(tables, own, rules & TP_RULES_FIRST, count, subject, subject, draw);
        pair.live |= verdict.possible;
        wanted &= ~verdict.fired;
        if (any_lane(verdict.fired)) {
            own = transformed(tables, own, verdict.fired, verdict.rule, TP_RULE_OWN_OUTCOME, draw);
            other = transformed(tables, other, verdict.fired, verdict.rule, TP_RULE_OTHER_OUTCOME,
                                draw >> 4u);
        }
        Cell next = other;
        other = own;
        own = next;
    }
    pair.first = pick_cell(turned, other, own);
    pair.second = pick_cell(turned, own, other);
    return pair;
}

SHARED Pair react_if_partners(Tables tables, Cell first, Lanes first_partners, Cell second,
                              Lanes second_partners, Lanes draw, uint purpose)
{
    Lanes wanted =
        may_touch(first_partners, second.matter) | may_touch(second_partners, first.matter);
    if (any_lane(wanted))
        return react(tables, pair_of(first, second), wanted, redraw(draw, purpose));
    return pair_of(first, second);
}

SHARED Block react_in_block(Tables tables, Block block, Lanes draw)
{
    Lanes traits = block.a.traits | block.b.traits | block.c.traits | block.d.traits;
    if (!any_lane(traits & TP_TRAIT_TOUCHES))
        return block;

    Lanes a = material_word(tables, block.a.matter, TP_MATERIAL_PARTNERS);
    Lanes b = material_word(tables, block.b.matter, TP_MATERIAL_PARTNERS);
    Lanes c = material_word(tables, block.c.matter, TP_MATERIAL_PARTNERS);
    Lanes d = material_word(tables, block.d.matter, TP_MATERIAL_PARTNERS);
    Pair top = react_if_partners(tables, block.a, a, block.b, b, draw, 2u);
    Pair bottom = react_if_partners(tables, block.c, c, block.d, d, draw, 3u);
    Pair left = react_if_partners(tables, top.first, a, bottom.first, c, draw, 4u);
    Pair right = react_if_partners(tables, top.second, b, bottom.second, d, draw, 5u);
    block.a = left.first;
    block.b = right.first;
    block.c = left.second;
    block.d = right.second;
    block.live |= top.live | bottom.live | left.live | right.live;
    return block;
}

/* Cells alone */

/* Ages the pair's first cell and tries its own rules. Its shade sets its pace, within a quarter
 * either way, so that cells born together do not end together. */
SELDOM Pair change_alone(Tables tables, Pair pair, Lanes draw)
{
    Cell cell = pair.first;
    Lanes ageing = material_word(tables, cell.matter, TP_MATERIAL_AGEING);
    Lanes pace = ((cell.matter & CELL_SHADE) >> (CELL_SHADE_SHIFT - 1u)) + 49u;
    Lanes steps = (((ageing * pace) >> 6u) + (draw & 0xffffu)) >> 16u;
    Lanes age = least((cell.heat & CELL_AGE) + steps, splat(TP_FULL_AGE));
    cell.heat = (cell.heat & ~CELL_AGE) | age;

    Lanes rules = material_word(tables, cell.matter, TP_MATERIAL_RULES);
    Lanes first = (rules & TP_RULES_FIRST) + ((rules >> TP_RULES_TOUCHING_SHIFT) & TP_RULES_COUNT);
    Verdict verdict =
        try_rules(tables, cell, first, rules >> TP_RULES_ALONE_SHIFT, splat(0u), age, draw);
    if (any_lane(verdict.fired))
        cell =
            transformed(tables, cell, verdict.fired, verdict.rule, TP_RULE_OWN_OUTCOME, draw >> 8u);
    pair.first = cell;
    pair.live = ageing | verdict.possible;
    return pair;
}

SHARED Pair change_if_able(Tables tables, Cell cell, Lanes draw, uint purpose)
{
    Lanes warm = ~is_zero(cell.heat >> CELL_ENERGY_SHIFT);
    if (any_lane(cell.traits & (TP_TRAIT_UNSTABLE | (TP_TRAIT_SENSITIVE & warm))))
        return change_alone(tables, pair_of(cell, cell), redraw(draw, purpose));
    return pair_of(cell, cell);
}

SHARED Block change_in_block(Tables tables, Block block, Lanes draw)
{
    Pair a = change_if_able(tables, block.a, draw, 1u);
    Pair b = change_if_able(tables, block.b, draw, 2u);
    Pair c = change_if_able(tables, block.c, draw, 3u);
    Pair d = change_if_able(tables, block.d, draw, 4u);
    block.a = a.first;
    block.b = b.first;
    block.c = c.first;
    block.d = d.first;
    block.live |= a.live | b.live | c.live | d.live;
    return block;
}

#endif
