// SFML with all the sprites in one vertex array, filled by hand in two ways.
extern "C" {
#include "sprites.h"
}

#include <SFML/Graphics.hpp>
#include <array>
#include <cmath>
#include <cstdio>
#include <cstdlib>
#include <vector>

namespace
{

const sf::Color COLOR(255, 128, 50, 128);

struct Subject {
    std::vector<Start> sprites;
    sf::VertexArray vertices;
    sf::RenderTexture target;
};

void *open(const Start *starts, uint32_t count)
{
    if (!std::getenv("DISPLAY")) {
        std::puts("SFML needs an X display: run this under xvfb-run, to compare.");
        return nullptr;
    }
    auto *subject =
        new Subject{{starts, starts + count}, sf::VertexArray(sf::Quads, 4 * count), {}};
    subject->target.create(FRAME_WIDTH, FRAME_HEIGHT);
    for (size_t i = 0; i < 4 * count; i++)
        subject->vertices[i].color = COLOR;
    return subject;
}

std::array<sf::Vector2f, 4> turn(Start &sprite)
{
    sprite.degrees += DEGREES_A_FRAME;
    float radians = sprite.degrees * static_cast<float>(M_PI / 180);
    float cosine = std::cos(radians) * SPRITE_SIDE / 2;
    float sine = std::sin(radians) * SPRITE_SIDE / 2;
    return {{{sprite.x - cosine + sine, sprite.y - sine - cosine},
             {sprite.x + cosine + sine, sprite.y + sine - cosine},
             {sprite.x + cosine - sine, sprite.y + sine + cosine},
             {sprite.x - cosine - sine, sprite.y - sine + cosine}}};
}

void submit(Subject *subject)
{
    subject->target.clear();
    subject->target.draw(subject->vertices);
    subject->target.display();
}

// What a batch must do if any sprite may come, go or change: two whole triangles for each.
void write_whole(void *data)
{
    auto *subject = static_cast<Subject *>(data);
    subject->vertices.setPrimitiveType(sf::Triangles);
    subject->vertices.resize(6 * subject->sprites.size());
    sf::Vertex *vertex = &subject->vertices[0];
    for (Start &sprite : subject->sprites) {
        auto corners = turn(sprite);
        for (int corner : {0, 1, 2, 0, 2, 3}) {
            vertex->position = corners[corner];
            vertex->color = COLOR;
            vertex++->texCoords = {corner == 1 || corner == 2 ? 1.0f : 0.0f,
                                   corner > 1 ? 1.0f : 0.0f};
        }
    }
    submit(subject);
}

// The least that this one scene needs: the four corners of SFML 2's quads, and nothing else.
void write_corners(void *data)
{
    auto *subject = static_cast<Subject *>(data);
    sf::Vertex *vertex = &subject->vertices[0];
    for (Start &sprite : subject->sprites) {
        for (sf::Vector2f corner : turn(sprite))
            vertex++->position = corner;
    }
    submit(subject);
}

} // namespace

const Peer sfml_peer = {open, write_whole};
const Peer sfml_corners_peer = {open, write_corners};
