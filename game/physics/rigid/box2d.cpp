#include "physics/rigid/box2d.h"

#include <algorithm>
#include <box2d/box2d.h>
#include <deque>
#include <unordered_map>
#include <vector>

namespace
{

constexpr float UNITS = TP_BOX2D_UNITS_PER_METRE;
constexpr float DEGREES = 180 / b2_pi;
constexpr int VELOCITY_ITERATIONS = 8;
constexpr int POSITION_ITERATIONS = 3;

/* In metres, kilograms and seconds. Within these no product in Box2D leaves a float's range. */
constexpr float REACH = 2 * TP_BOX2D_REACH / UNITS;
constexpr float LEAST_HALF = TP_BOX2D_LEAST_HALF / UNITS;
constexpr float LEAST_EDGE = 1e-3f;
constexpr float MAX_RATE = 1e6f;
constexpr float MAX_FORCE = 1e15f;
constexpr float MAX_FREQUENCY = 1000;
constexpr float ONE_WAY_DEPTH = 1.5f / UNITS;
constexpr float SEAM_HEIGHT = 0.1f / UNITS;

float within(float value, float limit)
{
    return std::clamp(value, -limit, limit);
}

b2Vec2 to_metres(TpVec2 value, float limit = REACH)
{
    return {within(value.x / UNITS, limit), within(value.y / UNITS, limit)};
}

TpVec2 to_units(b2Vec2 value)
{
    return {value.x * UNITS, value.y * UNITS};
}

/* Box2D's own filter has only 16 layers. */
struct Shape {
    b2Fixture *fixture;
    uint32_t handle;
    uint32_t id;
    uint32_t layer;
    uint32_t mask;
    bool is_one_way;
};

Shape &shape_of(b2Fixture *fixture)
{
    return *reinterpret_cast<Shape *>(fixture->GetUserData().pointer);
}

/* Its elements stay where they are. */
template <typename Element> class Handles
{
  public:
    uint32_t add(const Element &element)
    {
        if (unused.empty()) {
            elements.push_back(element);
            return elements.size();
        }
        uint32_t handle = unused.back();
        unused.pop_back();
        (*this)[handle] = element;
        return handle;
    }

    void remove(uint32_t handle)
    {
        (*this)[handle] = {};
        unused.push_back(handle);
    }

    Element &operator[](uint32_t handle)
    {
        return elements[handle - 1];
    }

    const Element &operator[](uint32_t handle) const
    {
        return elements[handle - 1];
    }

  private:
    std::deque<Element> elements;
    std::vector<uint32_t> unused;
};

/* Contacts */

/* Out of `fixture`, which is one of the contact's two, as they lie now; zero if they are apart. */
b2Vec2 normal_out_of(b2Contact *contact, const b2Fixture *fixture, float *depth = nullptr)
{
    const b2Fixture *a = contact->GetFixtureA();
    const b2Fixture *b = contact->GetFixtureB();
    b2Manifold local;
    contact->Evaluate(&local, a->GetBody()->GetTransform(), b->GetBody()->GetTransform());
    if (local.pointCount == 0)
        return {0, 0};
    b2WorldManifold manifold;
    manifold.Initialize(&local, a->GetBody()->GetTransform(), a->GetShape()->m_radius,
                        b->GetBody()->GetTransform(), b->GetShape()->m_radius);
    if (depth)
        *depth = -std::min(manifold.separations[0], manifold.separations[local.pointCount - 1]);
    return fixture == a ? manifold.normal : -manifold.normal;
}

bool lets_through(b2Contact *contact, b2Fixture *platform)
{
    if (!shape_of(platform).is_one_way)
        return false;
    float depth = 0;
    b2Vec2 normal = platform->GetBody()->GetLocalVector(normal_out_of(contact, platform, &depth));
    return normal.y < 0.5f || depth > ONE_WAY_DEPTH;
}

bool is_tile(const b2Fixture *fixture)
{
    return fixture->GetType() == b2Shape::e_polygon &&
           fixture->GetBody()->GetType() != b2_dynamicBody;
}

/* How far a polygon reaches in a direction. */
float height_of(const b2Fixture *fixture, b2Vec2 direction)
{
    const auto *polygon = static_cast<const b2PolygonShape *>(fixture->GetShape());
    float height = -b2_maxFloat;
    for (int i = 0; i < polygon->m_count; i++)
        height = std::max(
            height, b2Dot(fixture->GetBody()->GetWorldPoint(polygon->m_vertices[i]), direction));
    return height;
}

/* The normal of the polygon's side that faces nearly that way, or null. */
const b2Vec2 *side_towards(const b2Fixture *fixture, b2Vec2 normal, float least_cosine)
{
    const auto *polygon = static_cast<const b2PolygonShape *>(fixture->GetShape());
    b2Vec2 local = fixture->GetBody()->GetLocalVector(normal);
    for (int i = 0; i < polygon->m_count; i++) {
        if (b2Dot(polygon->m_normals[i], local) > least_cosine)
            return &polygon->m_normals[i];
    }
    return nullptr;
}

/* Box2D lets a body catch on the corner of a tile that is level with the one that it slides on. A
 * polygon does not need such a contact. A circle may be right over the seam, so its contact is
 * turned to be level. */
void smooth_seam(b2Contact *contact, b2Fixture *tile, b2Fixture *slider)
{
    if (!is_tile(tile))
        return;
    bool is_circle = slider->GetType() == b2Shape::e_circle;
    for (b2ContactEdge *edge = slider->GetBody()->GetContactList(); edge; edge = edge->next) {
        b2Contact *other = edge->contact;
        b2Fixture *ends[] = {other->GetFixtureA(), other->GetFixtureB()};
        b2Fixture *floor = ends[ends[0] == slider];
        if (other == contact || ends[ends[0] != slider] != slider || !is_tile(floor))
            continue;
        const b2Vec2 *side =
            side_towards(floor, normal_out_of(other, floor), is_circle ? 0.95f : 0.9999f);
        if (!side || lets_through(other, floor))
            continue;
        b2Vec2 up = floor->GetBody()->GetWorldVector(*side);
        if (std::abs(height_of(tile, up) - height_of(floor, up)) > SEAM_HEIGHT)
            continue;
        if (is_circle)
            contact->GetManifold()->localNormal = tile->GetBody()->GetLocalVector(up);
        else if (b2Dot(up, normal_out_of(contact, tile)) < 0.99f)
            contact->SetEnabled(false);
        return;
    }
}

/* Polygons */

b2Vec2 outward_normal(b2Vec2 from, b2Vec2 to)
{
    b2Vec2 edge = to - from;
    return (1 / edge.Length()) * b2Cross(edge, 1);
}

/* Drops corners until each side is long enough and each corner bends left. */
int tidy_corners(b2Vec2 *corners, int count)
{
    for (int i = 0; i < count && count >= 3; i++) {
        b2Vec2 in = corners[i] - corners[(i + count - 1) % count];
        b2Vec2 out = corners[(i + 1) % count] - corners[i];
        if (in.Length() >= LEAST_EDGE && b2Cross(in, out) > 1e-6f * in.Length() * out.Length())
            continue;
        std::copy(corners + i + 1, corners + count, corners + i);
        count--;
        i = -1;
    }
    return count;
}

/* Box2D gives a polygon a skin. Moving the sides in by nearly as much makes bodies rest where they
 * are drawn, and those that are placed flush touch firmly; a thin polygon gives what it can spare.
 */
void inset(b2PolygonShape &polygon)
{
    int count = polygon.m_count;
    b2Vec2 shifts[b2_maxPolygonVertices];
    for (int i = 0; i < count; i++) {
        b2Vec2 before = polygon.m_normals[(i + count - 1) % count];
        float sharpness = 1 + b2Dot(before, polygon.m_normals[i]);
        if (sharpness < 0.01f)
            return;
        shifts[i] = (-1 / sharpness) * (before + polygon.m_normals[i]);
    }
    float depth = b2_polygonRadius - 0.4f * b2_linearSlop;
    for (int i = 0; i < count; i++) {
        int next = (i + 1) % count;
        b2Vec2 side = polygon.m_vertices[next] - polygon.m_vertices[i];
        float length = side.Length();
        float shrinking = b2Dot(shifts[i] - shifts[next], side) / length;
        if (shrinking > 0)
            depth = std::min(depth, 0.7f * length / shrinking);
    }
    for (int i = 0; i < count; i++)
        polygon.m_vertices[i] += depth * shifts[i];
}

/* Filled in directly: b2PolygonShape::Set() welds points, and aborts if too few are left. */
bool make_polygon(const TpBox2dShape &shape, b2PolygonShape &polygon)
{
    b2Vec2 *corners = polygon.m_vertices;
    for (uint32_t i = 0; i < shape.count; i++)
        corners[i] = to_metres(shape.points[i]);
    int count = polygon.m_count = tidy_corners(corners, shape.count);
    if (count < 3)
        return false;
    for (int i = 0; i < count; i++) {
        polygon.m_normals[i] = outward_normal(corners[i], corners[(i + 1) % count]);
        polygon.m_centroid += (1.0f / count) * corners[i];
    }
    inset(polygon);
    return true;
}

bool make_edge(const TpBox2dShape &shape, b2EdgeShape &edge)
{
    b2Vec2 from = to_metres(shape.points[0]);
    b2Vec2 to = to_metres(shape.points[1]);
    b2Vec2 before = to_metres(shape.points[2]);
    b2Vec2 after = to_metres(shape.points[3]);
    if (b2Distance(before, from) < LEAST_EDGE)
        before = from - (to - from);
    if (b2Distance(after, to) < LEAST_EDGE)
        after = to + (to - from);
    edge.SetOneSided(before, from, to, after);
    return b2Distance(from, to) >= LEAST_EDGE;
}

b2BodyType type_of(TpBox2dKind kind)
{
    return kind == TP_BOX2D_DYNAMIC     ? b2_dynamicBody
           : kind == TP_BOX2D_KINEMATIC ? b2_kinematicBody
                                        : b2_staticBody;
}

float to_radians(float degrees)
{
    return (std::abs(degrees) > 1e6f ? std::fmod(degrees, 360.0f) : degrees) / DEGREES;
}

} // namespace

struct TpBox2d : b2ContactFilter, b2ContactListener {
    Handles<b2Body *> bodies;
    Handles<Shape> shapes;
    Handles<b2Joint *> joints;
    uint32_t one_way_count = 0;
    std::unordered_map<const b2Body *, const b2Body *> bearers; /* by rider */
    b2World world{{0, 0}};

    bool carries(const b2Fixture *bearer, const b2Fixture *rider) const
    {
        auto found = bearers.find(rider->GetBody());
        return found != bearers.end() && found->second == bearer->GetBody();
    }

    bool ShouldCollide(b2Fixture *first, b2Fixture *second) override
    {
        const Shape &a = shape_of(first);
        const Shape &b = shape_of(second);
        return a.layer & b.mask && b.layer & a.mask;
    }

    void PreSolve(b2Contact *contact, const b2Manifold *) override
    {
        b2Fixture *a = contact->GetFixtureA();
        b2Fixture *b = contact->GetFixtureB();
        if (one_way_count > 0 && (lets_through(contact, a) || lets_through(contact, b)))
            contact->SetEnabled(false);
        if (!bearers.empty() && (carries(a, b) || carries(b, a)))
            contact->SetEnabled(false);
        smooth_seam(contact, a, b);
        smooth_seam(contact, b, a);
    }

    void forget(const Shape &shape)
    {
        one_way_count -= shape.is_one_way;
        shapes.remove(shape.handle);
    }
};

TpBox2d *tp_box2d_new(void)
{
    auto *world = new TpBox2d;
    world->world.SetContactFilter(world);
    world->world.SetContactListener(world);
    return world;
}

void tp_box2d_free(TpBox2d *world)
{
    delete world;
}

void tp_box2d_step(TpBox2d *world, TpVec2 gravity, float dt)
{
    world->world.SetGravity(to_metres(gravity, MAX_RATE));
    world->world.Step(dt, VELOCITY_ITERATIONS, POSITION_ITERATIONS);
    world->bearers.clear();
}

/* Bodies */

uint32_t tp_box2d_add_body(TpBox2d *world, TpBox2dKind kind, TpVec2 position, float rotation)
{
    b2BodyDef definition;
    definition.type = type_of(kind);
    definition.position = to_metres(position);
    definition.angle = to_radians(rotation);
    return world->bodies.add(world->world.CreateBody(&definition));
}

void tp_box2d_remove_body(TpBox2d *world, uint32_t handle)
{
    b2Body *body = world->bodies[handle];
    for (b2Fixture *fixture = body->GetFixtureList(); fixture; fixture = fixture->GetNext())
        world->forget(shape_of(fixture));
    world->bearers.erase(body);
    world->world.DestroyBody(body);
    world->bodies.remove(handle);
}

void tp_box2d_set_traits(TpBox2d *world, uint32_t handle, const TpBox2dTraits *traits)
{
    b2Body *body = world->bodies[handle];
    body->SetType(type_of(traits->kind));
    body->SetFixedRotation(traits->fixed_rotation);
    body->SetBullet(traits->is_bullet);
    body->SetSleepingAllowed(!traits->never_sleeps);
    body->SetGravityScale(within(traits->gravity_scale, MAX_RATE));
    body->SetLinearDamping(std::min(traits->drag, MAX_RATE));
    body->SetAngularDamping(std::min(traits->drag, MAX_RATE));

    /* Box2D takes the inertia about the origin, and asserts that some is left about the centre. */
    b2MassData mass;
    mass.mass = std::clamp(traits->mass, 1e-6f, 1e12f);
    mass.center = to_metres(traits->centre);
    float arm = b2Dot(mass.center, mass.center);
    float gyration = std::clamp(traits->gyration / (UNITS * UNITS),
                                LEAST_HALF * LEAST_HALF + 1e-5f * arm, REACH * REACH);
    mass.I = mass.mass * (gyration + arm);
    body->SetMassData(&mass);
}

void tp_box2d_set_pose(TpBox2d *world, uint32_t body, TpVec2 position, float rotation)
{
    world->bodies[body]->SetTransform(to_metres(position), to_radians(rotation));
}

void tp_box2d_set_velocity(TpBox2d *world, uint32_t body, TpVec2 velocity, float spin)
{
    world->bodies[body]->SetLinearVelocity(to_metres(velocity, MAX_RATE));
    world->bodies[body]->SetAngularVelocity(within(spin / DEGREES, MAX_RATE));
}

void tp_box2d_wake(TpBox2d *world, uint32_t body)
{
    world->bodies[body]->SetAwake(true);
}

void tp_box2d_accelerate(TpBox2d *world, uint32_t handle, TpVec2 acceleration, float torque)
{
    b2Body *body = world->bodies[handle];
    body->ApplyForceToCenter(body->GetMass() * to_metres(acceleration, MAX_RATE), false);
    body->ApplyTorque(within(torque / (UNITS * UNITS), MAX_RATE * body->GetMass()), false);
}

void tp_box2d_carry(TpBox2d *world, uint32_t bearer, uint32_t rider)
{
    world->bearers[world->bodies[rider]] = world->bodies[bearer];
}

bool tp_box2d_get_state(const TpBox2d *world, uint32_t handle, TpBox2dState *state)
{
    const b2Body *body = world->bodies[handle];
    *state = {to_units(body->GetPosition()), body->GetAngle() * DEGREES,
              to_units(body->GetLinearVelocity()), body->GetAngularVelocity() * DEGREES};
    return body->IsAwake();
}

/* Shapes */

uint32_t tp_box2d_add_shape(TpBox2d *world, uint32_t body, const TpBox2dShape *shape)
{
    b2CircleShape circle;
    b2EdgeShape edge;
    b2PolygonShape polygon;
    b2FixtureDef definition;
    if (shape->count == 1) {
        circle.m_p = to_metres(shape->points[0]);
        circle.m_radius = std::clamp(shape->radius / UNITS, LEAST_HALF, REACH / 2);
        definition.shape = &circle;
    } else if (shape->count == 2 && make_edge(*shape, edge)) {
        definition.shape = &edge;
    } else if (shape->count > 2 && make_polygon(*shape, polygon)) {
        definition.shape = &polygon;
    } else {
        return 0;
    }
    definition.friction = shape->friction;
    definition.restitution = shape->bounciness;

    uint32_t handle = world->shapes.add({});
    Shape &added = world->shapes[handle];
    definition.userData.pointer = reinterpret_cast<uintptr_t>(&added);
    added = {world->bodies[body]->CreateFixture(&definition),
             handle,
             shape->id,
             shape->layer,
             shape->mask,
             shape->is_one_way};
    world->one_way_count += shape->is_one_way;
    return handle;
}

void tp_box2d_remove_shape(TpBox2d *world, uint32_t handle)
{
    Shape shape = world->shapes[handle];
    if (!shape.fixture)
        return;
    shape.fixture->GetBody()->DestroyFixture(shape.fixture);
    world->forget(shape);
}

uint32_t tp_box2d_max_contacts(const TpBox2d *world)
{
    return world->world.GetContactCount();
}

uint32_t tp_box2d_list_contacts(TpBox2d *world, TpBox2dContact *contacts)
{
    uint32_t count = 0;
    for (b2Contact *each = world->world.GetContactList(); each; each = each->GetNext()) {
        int points = each->GetManifold()->pointCount;
        if (!each->IsTouching() || !each->IsEnabled() || points == 0)
            continue;
        b2WorldManifold manifold;
        each->GetWorldManifold(&manifold);
        contacts[count++] = {shape_of(each->GetFixtureA()).id,
                             shape_of(each->GetFixtureB()).id,
                             {manifold.normal.x, manifold.normal.y},
                             to_units(0.5f * (manifold.points[0] + manifold.points[points - 1]))};
    }
    return count;
}

/* Joints. The other body is Box2D's first, so that angles and distances are those of the joint's
 * own body relative to it. */

uint32_t tp_box2d_add_joint(TpBox2d *world, const TpBox2dJoint *joint)
{
    b2Body *other = world->bodies[joint->other];
    b2Body *body = world->bodies[joint->body];
    b2Vec2 anchor = to_metres(joint->anchor);
    float scale = joint->kind == TP_BOX2D_HINGE ? DEGREES : UNITS;
    float least = within(std::min(joint->limits.x, joint->limits.y) / scale, REACH);
    float most = within(std::max(joint->limits.x, joint->limits.y) / scale, REACH);
    float frequency = std::clamp(joint->frequency, 0.0f, MAX_FREQUENCY);
    float damping = std::clamp(joint->damping, 0.0f, 100.0f);

    b2RevoluteJointDef hinge;
    b2DistanceJointDef distance;
    b2PrismaticJointDef slider;
    b2WeldJointDef weld;
    b2JointDef *definition = &weld;
    switch (joint->kind) {
    case TP_BOX2D_HINGE:
        hinge.Initialize(other, body, anchor);
        hinge.enableLimit = least < most;
        hinge.lowerAngle = least;
        hinge.upperAngle = most;
        definition = &hinge;
        break;
    case TP_BOX2D_DISTANCE:
        distance.Initialize(other, body, to_metres(joint->other_anchor), anchor);
        if (joint->length > 0)
            distance.length = std::clamp(joint->length / UNITS, b2_linearSlop, REACH);
        distance.minLength = least < most ? least : frequency > 0 ? 0 : distance.length;
        distance.maxLength = least < most ? most : frequency > 0 ? REACH : distance.length;
        b2LinearStiffness(distance.stiffness, distance.damping, frequency, damping, other, body);
        definition = &distance;
        break;
    case TP_BOX2D_SLIDER:
        slider.Initialize(other, body, anchor, {joint->axis.x, joint->axis.y});
        slider.enableLimit = least < most;
        slider.lowerTranslation = least;
        slider.upperTranslation = most;
        definition = &slider;
        break;
    case TP_BOX2D_WELD:
        weld.Initialize(other, body, anchor);
        b2AngularStiffness(weld.stiffness, weld.damping, frequency, damping, other, body);
        break;
    }
    definition->collideConnected = joint->collide;
    other->SetAwake(true);
    body->SetAwake(true);
    return world->joints.add(world->world.CreateJoint(definition));
}

void tp_box2d_set_motor(TpBox2d *world, uint32_t handle, float speed, float force)
{
    b2Joint *joint = world->joints[handle];
    force = std::clamp(force, 0.0f, MAX_FORCE);
    if (joint->GetType() == e_revoluteJoint) {
        auto *hinge = static_cast<b2RevoluteJoint *>(joint);
        hinge->EnableMotor(force > 0);
        hinge->SetMotorSpeed(within(speed / DEGREES, MAX_RATE));
        hinge->SetMaxMotorTorque(force / (UNITS * UNITS));
    } else if (joint->GetType() == e_prismaticJoint) {
        auto *slider = static_cast<b2PrismaticJoint *>(joint);
        slider->EnableMotor(force > 0);
        slider->SetMotorSpeed(within(speed / UNITS, MAX_RATE));
        slider->SetMaxMotorForce(force / UNITS);
    }
}

void tp_box2d_remove_joint(TpBox2d *world, uint32_t handle)
{
    world->world.DestroyJoint(world->joints[handle]);
    world->joints.remove(handle);
}
