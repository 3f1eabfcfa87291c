/* In the place of this folder, in a build without 3D. Its components are kept, and not drawn. */
#include "render/meshes/pass.h"
#include "render/meshes/survey.h"
#include <tephra/log.h>

bool tp_mesh_pass_wanted(const TpPicture *picture)
{
    static bool warned;
    TpEntity mesh = warned ? 0 : tp_find_type(picture->world, TP_ID(Mesh));
    if (mesh)
        tp_log(TP_LOG_WARNING, mesh, "this Tephra was built without 3D, so meshes are not drawn");
    warned |= mesh != 0;
    return false;
}

TpMeshPass *tp_mesh_pass_new(TpDevice *device, TpAssets *assets)
{
    return NULL;
}

void tp_mesh_pass_free(TpMeshPass *pass)
{
}

bool tp_mesh_pass_record(TpMeshPass *pass, TpCommands *commands, TpTexture *target,
                         TpScratch *scratch, const TpPicture *picture, GError **error)
{
    return true;
}

void tp_mesh_pass_count(const TpMeshPass *pass, uint32_t *meshes, uint32_t *draws)
{
    *meshes = *draws = 0;
}

void tp_mesh_triangles(TpAssets *assets, const TpStore *store, const Mesh *mesh, TpEntity user,
                       GArray *positions, GArray *indices)
{
}

bool tp_mesh_bounds(TpAssets *assets, TpWorld *world, TpEntity entity, TpBounds3D *bounds)
{
    return false;
}

bool tp_mesh_own_bounds(TpAssets *assets, TpWorld *world, TpEntity entity, TpBounds3D *bounds)
{
    return false;
}

TpMeshHit tp_mesh_pick(TpAssets *assets, TpWorld *world, TpRay3D ray)
{
    return (TpMeshHit){0};
}

TpCamera3D tp_view_camera3d(TpAssets *assets, TpWorld *world, TpMoment moment,
                            const TpCamera *frame)
{
    return tp_camera3d_clamp((TpCamera3D){.size = frame->size});
}
