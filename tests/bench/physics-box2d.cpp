#include "physics.h"

#include <box2d/box2d.h>
#include <vector>

constexpr float UNITS_PER_METRE = 32;

struct BareWorld {
    b2World world;
    std::vector<b2Body *> bodies;
};

static b2Vec2 to_metres(TpVec2 value)
{
    return {value.x / UNITS_PER_METRE, value.y / UNITS_PER_METRE};
}

BareWorld *bare_new(const BenchScene *scene, bool continuous)
{
    auto *bare = new BareWorld{b2World(to_metres(scene->gravity))};
    bare->world.SetContinuousPhysics(continuous);
    for (const BenchBox *box = scene->boxes; box < scene->boxes + scene->count; box++) {
        b2BodyDef body;
        body.type = box->is_static ? b2_staticBody : b2_dynamicBody;
        body.position = to_metres(box->position);
        body.linearVelocity = to_metres(box->velocity);
        body.linearDamping = scene->drag;
        body.fixedRotation = scene->fixed_rotation;
        bare->bodies.push_back(bare->world.CreateBody(&body));

        /* With its skin, the box is the size that it is in Tephra. */
        b2Vec2 size = to_metres(box->size);
        b2PolygonShape shape;
        float inset = b2_polygonRadius - 0.4f * b2_linearSlop;
        shape.SetAsBox(size.x / 2 - inset, size.y / 2 - inset);
        b2FixtureDef fixture;
        fixture.shape = &shape;
        fixture.density = 1 / ((size.x - 2 * inset) * (size.y - 2 * inset));
        fixture.friction = BENCH_FRICTION;
        fixture.restitution = scene->bounciness;
        bare->bodies.back()->CreateFixture(&fixture);
    }
    return bare;
}

void bare_free(BareWorld *world)
{
    delete world;
}

void bare_step(BareWorld *world)
{
    world->world.Step(TP_STEP, 8, 3);
}

TpVec2 bare_position(const BareWorld *world, uint32_t box)
{
    b2Vec2 position = world->bodies[box]->GetPosition();
    return {position.x * UNITS_PER_METRE, position.y * UNITS_PER_METRE};
}

bool bare_is_asleep(const BareWorld *world, uint32_t box)
{
    return !world->bodies[box]->IsAwake();
}
