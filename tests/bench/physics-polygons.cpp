#include "physics-pixels.h"
#include "physics.h"

#include <box2d/box2d.h>
#include <vector>

constexpr float METRES = 1.0f / 32;
constexpr float RADIANS = b2_pi / 180;

struct BarePolygons {
    b2World world;
    std::vector<b2Body *> bodies;
};

BarePolygons *polygons_new(TpVec2 size, TpVec2 gravity)
{
    auto *bare = new BarePolygons{b2World({gravity.x * METRES, gravity.y * METRES})};
    b2Vec2 far = {size.x * METRES, size.y * METRES};
    const b2Vec2 corners[] = {far, {far.x, 0}, {0, 0}, {0, far.y}};
    b2ChainShape bin;
    bin.CreateChain(corners, 4, {far.x, far.y + 1}, {0, far.y + 1});
    b2BodyDef ground;
    bare->world.CreateBody(&ground)->CreateFixture(&bin, 0)->SetFriction(BENCH_FRICTION);
    return bare;
}

void polygons_free(BarePolygons *world)
{
    delete world;
}

void polygons_add_body(BarePolygons *world, TpVec2 position, float degrees)
{
    b2BodyDef body;
    body.type = b2_dynamicBody;
    body.position = {position.x * METRES, position.y * METRES};
    body.angle = degrees * RADIANS;
    world->bodies.push_back(world->world.CreateBody(&body));
}

void polygons_add_piece(BarePolygons *world, const TpVec2 *points, uint32_t count, float density)
{
    b2Vec2 corners[b2_maxPolygonVertices];
    for (uint32_t i = 0; i < count; i++)
        corners[i] = {points[i].x * METRES, points[i].y * METRES};
    b2PolygonShape shape;
    shape.Set(corners, static_cast<int32>(count));
    world->bodies.back()->CreateFixture(&shape, density)->SetFriction(BENCH_FRICTION);
}

void polygons_toss(BarePolygons *world, uint32_t body, TpVec2 velocity, float spin)
{
    world->bodies[body]->SetLinearVelocity({velocity.x * METRES, velocity.y * METRES});
    world->bodies[body]->SetAngularVelocity(spin * RADIANS);
}

void polygons_step(BarePolygons *world)
{
    world->world.Step(TP_STEP, 8, 3);
}

TpVec2 polygons_velocity(const BarePolygons *world, uint32_t body)
{
    b2Vec2 velocity = world->bodies[body]->GetLinearVelocity();
    return {velocity.x / METRES, velocity.y / METRES};
}
