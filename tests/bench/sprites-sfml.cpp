// SFML at its fastest: all the sprites as one vertex array, filled by hand.
extern "C" {
#include "sprites.h"
}

#include <SFML/Graphics.hpp>
#include <cmath>
#include <cstdio>
#include <cstdlib>
#include <vector>

namespace
{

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
        subject->vertices[i].color = sf::Color(255, 128, 50, 128);
    return subject;
}

void frame(void *data)
{
    auto *subject = static_cast<Subject *>(data);
    sf::Vertex *corner = &subject->vertices[0];
    for (Start &sprite : subject->sprites) {
        sprite.degrees += DEGREES_A_FRAME;
        float radians = sprite.degrees * static_cast<float>(M_PI / 180);
        float cosine = std::cos(radians) * SPRITE_SIDE / 2;
        float sine = std::sin(radians) * SPRITE_SIDE / 2;
        corner++->position = {sprite.x - cosine + sine, sprite.y - sine - cosine};
        corner++->position = {sprite.x + cosine + sine, sprite.y + sine - cosine};
        corner++->position = {sprite.x + cosine - sine, sprite.y + sine + cosine};
        corner++->position = {sprite.x - cosine - sine, sprite.y - sine + cosine};
    }
    subject->target.clear();
    subject->target.draw(subject->vertices);
    subject->target.display();
}

} // namespace

const Peer sfml_peer = {open, frame};
