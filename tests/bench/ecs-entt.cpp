/* The peer. It goes through storages that were looked up once, which is EnTT's quickest way. */
#include <entt/entt.hpp>
#include <vector>

extern "C" {
#include "ecs.h"
}

namespace
{

struct Position : Pair {
};
struct Speed : Pair {
};
struct Extra : Pair {
};

struct Subject {
    entt::registry registry;
    entt::storage_for_t<Position> &positions = registry.storage<Position>();
    entt::storage_for_t<Speed> &speeds = registry.storage<Speed>();
    entt::storage_for_t<Extra> &extras = registry.storage<Extra>();
    std::vector<entt::entity> entities;
};

Subject &of(void *subject)
{
    return *static_cast<Subject *>(subject);
}

void *open_world(uint32_t count)
{
    auto *subject = new Subject;
    subject->entities.resize(count);
    return subject;
}

void close_world(void *subject)
{
    delete &of(subject);
}

void create(void *data)
{
    Subject &subject = of(data);
    for (uint32_t i = 0; i < subject.entities.size(); i++) {
        entt::entity entity = subject.entities[i] = subject.registry.create();
        subject.positions.emplace(entity, Position{{float(i), 0}});
        subject.speeds.emplace(entity, Speed{{1, 2}});
    }
}

void create_in_bulk(void *data)
{
    Subject &subject = of(data);
    auto first = subject.entities.begin();
    auto last = subject.entities.end();
    subject.registry.create(first, last);
    subject.positions.insert(first, last, Position{{0, 0}});
    subject.speeds.insert(first, last, Speed{{1, 2}});
}

void destroy(void *data)
{
    Subject &subject = of(data);
    for (entt::entity entity : subject.entities)
        subject.registry.destroy(entity);
}

void iterate(void *data)
{
    Subject &subject = of(data);
    entt::basic_view{subject.positions, subject.speeds}.each(
        [](Position &position, const Speed &speed) { advance(&position, &speed); });
}

void add_then_remove(void *data)
{
    Subject &subject = of(data);
    for (entt::entity entity : subject.entities)
        subject.extras.emplace(entity, Extra{{1, 1}});
    for (entt::entity entity : subject.entities)
        subject.extras.erase(entity);
}

float get(void *data, const uint32_t *order)
{
    Subject &subject = of(data);
    float sum = 0;
    for (uint32_t i = 0; i < subject.entities.size(); i++)
        sum += subject.positions.get(subject.entities[order[i]]).x;
    return sum;
}

size_t shared_bytes(void *)
{
    return 0;
}

} // namespace

const Library entt_library = {open_world, close_world,     create, create_in_bulk, destroy,
                              iterate,    add_then_remove, get,    shared_bytes};
