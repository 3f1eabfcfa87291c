/* The particles of a playing world: a swarm for each ParticleEmitter, which outlives it. They are
 * no part of the world, so tools do not see them and saves do not hold them. */
#pragma once

#include <tephra/particles.h>

typedef struct TpSwarms TpSwarms;

TpSwarms *tp_swarms_new(uint64_t seed);
void tp_swarms_free(TpSwarms *swarms);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(TpSwarms, tp_swarms_free)

/* One fixed step. It writes to the emitters' `pending`. */
void tp_swarms_step(TpSwarms *swarms, TpWorld *world);

/* Of particles, in all. */
uint32_t tp_swarms_count(const TpSwarms *swarms);
