/* The materials' rules, for the jobs that conduct.h has found in a block. A job is a cell alone or
 * a pair of neighbours, and of the rules that apply to it the first that fires is the only one. */
#ifndef TP_SAND_REACT_H
#define TP_SAND_REACT_H

#include "sand/rule/blast.h"

#define NO_RULE 0u

/* One cell of a job, and the records of the rules that it has yet to try. */
STRUCT(Party)
{
    Cell cell;
    uint x, y;
    uint next, end;
    uint draw;
};

SHARED Party party_at(Grid grid, uint x, uint y, uint draw)
{
    Party party;
    party.cell = cell_at(grid, index_of(grid, x, y));
    party.x = x;
    party.y = y;
    party.next = 0u;
    party.end = 0u;
    party.draw = draw;
    return party;
}

/* With a lifetime, a cell's shade sets its pace, within a quarter either way, so that cells born
 * together do not end together. */
SHARED uint aged(Cell cell, uint ageing, uint draw)
{
    uint shade = (cell.matter & CELL_SHADE) >> CELL_SHADE_SHIFT;
    uint pace = (ageing & TP_AGEING_VARIES) != 0u ? 2u * shade + 49u : 64u;
    uint steps = ((((ageing & TP_AGEING_RATE) * pace) >> 6u) + (draw & 0xffffu)) >> 16u;
    return (cell.heat & ~CELL_AGE) | least((cell.heat & CELL_AGE) + steps, TP_FULL_AGE);
}

/* Gives the party its rules about neighbours (`sort` 1), or the early (0) or late (2) ones. */
SHARED Party with_rules(Tables tables, Party party, uint sort)
{
    Quad record = material_quad(tables, party.cell.matter, TP_MATERIAL_RULES);
    uint touching = record.y & TP_COUNT_MASK;
    uint early = (record.y >> TP_COUNT_EARLY_SHIFT) & TP_COUNT_MASK;
    party.next =
        TP_MATERIAL_IDS + record.x + (sort == 1u ? 0u : touching) + (sort == 2u ? early : 0u);
    party.end = party.next + (sort == 1u   ? touching
                              : sort == 0u ? early
                                           : record.y >> TP_COUNT_LATE_SHIFT);
    if (sort == 2u)
        party.cell.heat = aged(party.cell, record.z, party.draw);
    return party;
}

SHARED bool conditions_hold(Tables tables, uint rule, Cell own, Cell other)
{
    Quad subject = record_quad(tables, rule, TP_RULE_IDENTITY);
    uint nature = material_word(tables, other.matter, TP_MATERIAL_NATURE);
    uint identity = (other.matter & CELL_MATERIAL) | ((nature >> TP_NATURE_CATEGORY_SHIFT) << 12u);
    if (((identity ^ subject.x) & (subject.x >> 16u)) != 0u)
        return false;
    Quad tags = material_quad(tables, other.matter, TP_MATERIAL_LATENT);
    uint age = own.heat & CELL_AGE;
    if (((subject.y & ~tags.z) | (subject.z & ~tags.w)) != 0u || age < (subject.w & 0xffffu) ||
        age > subject.w >> 16u)
        return false;
    Quad bounds = record_quad(tables, rule, TP_RULE_ABOVE);
    int warmth = warmth_of(thermal_of(tables, own.matter), own.heat);
    return warmth > to_int(bounds.x) && warmth < to_int(bounds.y);
}

STRUCT(Verdict)
{
    bool possible; /* some rule's conditions hold */
    bool seconds;  /* the rule that fired is the second party's */
    uint rule;
};

/* The higher priority goes first, and a coin settles ties. */
SHARED int turn_of(Tables tables, Party party, uint coin)
{
    int priority = to_int(record_word(tables, party.next, TP_RULE_PRIORITY));
    return party.next < party.end ? 2 * priority + to_int(coin & 1u) : -0x10000;
}

SHARED Verdict try_rules(Tables tables, Party first, Party second)
{
    Verdict verdict;
    verdict.possible = false;
    verdict.seconds = false;
    verdict.rule = NO_RULE;
    while (verdict.rule == NO_RULE && (first.next < first.end || second.next < second.end)) {
        verdict.seconds = turn_of(tables, second, first.draw) > turn_of(tables, first, ~first.draw);
        Party own = verdict.seconds ? second : first;
        if (conditions_hold(tables, own.next, own.cell,
                            verdict.seconds ? first.cell : second.cell)) {
            verdict.possible = true;
            if (redraw(own.draw, own.end - own.next) >> 8u <
                record_word(tables, own.next, TP_RULE_CHANCE))
                verdict.rule = own.next;
        }
        first.next += verdict.seconds ? 0u : 1u;
        second.next += verdict.seconds ? 1u : 0u;
    }
    return verdict;
}

/* The energy that takes two cells `share` 256ths of the way to one temperature. */
SHARED int exchange_between(Tables tables, Cell own, Cell other, int share)
{
    Thermal one = thermal_of(tables, own.matter);
    Thermal two = thermal_of(tables, other.matter);
    int responses = (is_fixed(one) ? 0 : response_of(one)) + (is_fixed(two) ? 0 : response_of(two));
    int difference = warmth_of(one, own.heat) - warmth_of(two, other.heat);
    return responses == 0
               ? 0
               : quotient(difference * share * (1 << (TP_RESPONSE_SHIFT - 8u)), responses);
}

/* `gain` is energy from the other cell. */
SHARED Cell with_outcome(Tables tables, Cell cell, Quad outcome, int gain, uint draw)
{
    Thermal thermal = thermal_of(tables, cell.matter);
    cell.heat = with_energy(cell.heat, energy_of(cell.heat) + (is_fixed(thermal) ? 0 : gain));

    uint material = outcome.x & 0xffffu;
    bool keeps_warmth = outcome.y == TP_KEEP_WARMTH || outcome.y == TP_CARRY_WARMTH;
    int warmth = keeps_warmth ? warmth_of(thermal, cell.heat) : to_int(outcome.y);
    if (material != TP_KEEP_MATERIAL) {
        thermal = thermal_of(tables, material);
        if (outcome.y == TP_KEEP_WARMTH)
            warmth = lasting_warmth(thermal, warmth);
        cell.matter =
            with_event(turned_into(tables, cell.matter, material, draw), event_of(cell.matter));
        cell.heat = 0u;
    }
    if (material != TP_KEEP_MATERIAL || !keeps_warmth)
        cell.heat = with_energy(cell.heat, energy_for(thermal, warmth));
    if (outcome.z != 0u)
        cell.heat = warmed(thermal, cell.heat, to_int(outcome.z));
    return cell;
}

SHARED void fire_rule(Grid grid, uint rule, Party own, Party other, bool pair)
{
    Tables tables = tables_of(grid);
    Quad own_outcome = record_quad(tables, rule, TP_RULE_OWN_OUTCOME);
    Quad other_outcome = record_quad(tables, rule, TP_RULE_OTHER_OUTCOME);
    int given = 0;
    if (own_outcome.x >> 16u != 0u)
        given = exchange_between(tables, own.cell, other.cell, to_int(own_outcome.x >> 16u));

    /* A loop, so that a shader has the code once. */
    for (uint side = 0u; side < (pair ? 2u : 1u); side++) {
        Party party = side == 0u ? own : other;
        uint index = index_of(grid, party.x, party.y);
        Cell cell = with_outcome(tables, party.cell, side == 0u ? own_outcome : other_outcome,
                                 side == 0u ? -given : given, party.draw >> 4u);
        matter_at(grid, index) = cell.matter;
        heat_at(grid, index) = cell.heat;
    }

    /* The border only repeats what happens in the grid. */
    if (own_outcome.w != 0u && is_inside(grid, own.x, own.y))
        order_spawn(grid, own.x, own.y, own_outcome.w, redraw(own.draw, 0x1000u));
    if (other_outcome.w != 0u && is_inside(grid, own.x, own.y))
        light_fuse(grid, own.x, own.y, other_outcome.w);
}

/* (x, y) is the block's bottom left cell. Returns whether the block is live, as in move.h. */
SHARED bool react(Grid grid, uint x, uint y, uint jobs, uint draw, uint phase)
{
    /* For each job of a sort, two bits for each of its cells: 0 to 3 for a to d. */
    const uint first_cells = 0xe448e4u;
    const uint second_cells = 0xe4ede4u;
    Tables tables = tables_of(grid);
    bool live = false;
    for (; jobs != 0u; jobs &= jobs - 1u) {
        uint job = lowest_bit(jobs);
        uint sort = job / 4u;
        uint one = first_cells >> (2u * job);
        uint two = second_cells >> (2u * job);
        uint job_draw = redraw(draw, job + 1u);
        Party first = party_at(grid, x + (one & 1u), y + (~one >> 1u & 1u), job_draw);
        Party second =
            party_at(grid, x + (two & 1u), y + (~two >> 1u & 1u), job_draw * 0x2c1b3c6du + 1u);

        uint heat = first.cell.heat;
        first = with_rules(tables, first, sort);
        if (sort == 1u)
            second = with_rules(tables, second, sort);
        if (first.cell.heat != heat)
            heat_at(grid, index_of(grid, first.x, first.y)) = first.cell.heat;
        live = live || (sort == 2u && (heat & CELL_AGE) < TP_FULL_AGE &&
                        material_word(tables, first.cell.matter, TP_MATERIAL_AGEING) != 0u);

        Verdict verdict = try_rules(tables, first, second);
        live = live || verdict.possible;
        if (verdict.rule != NO_RULE) {
            fire_rule(grid, verdict.rule, verdict.seconds ? second : first,
                      verdict.seconds ? first : second, sort == 1u);
            /* The quick tests saw other cells than there are now. */
            jobs |= (JOBS_PAIRS | (phase == 0u ? 0u : JOBS_LATE)) & (~1u << job);
        }
    }
    return live;
}

#endif
