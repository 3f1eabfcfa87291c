/* The calls of <tephra/mesh.h> that take the game. */
#include "app/game.h"
#include "app/input.h"
#include "render/meshes/survey.h"
#include <tephra/input.h>

TpCamera3D tp_camera3d(TpGame *game)
{
    TpCamera frame = tp_camera(game);
    return tp_view_camera3d(game->database, tp_world(game), (TpMoment){0}, &frame);
}

TpRay3D tp_pointer_ray(TpGame *game)
{
    TpCamera3D camera = tp_camera3d(game);
    return tp_camera3d_ray(&camera, tp_input(game)->pointer);
}

TpMeshHit tp_pick_mesh(TpGame *game, TpRay3D ray)
{
    return tp_mesh_pick(game->database, tp_world(game), ray);
}
