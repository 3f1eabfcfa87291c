/* What physics warns of. Each is said once in a world: what is wrong in one step is wrong in the
 * next. */
#pragma once

#include <tephra/world.h>

typedef enum {
    TP_COMPLAINT_NUMBER,
    TP_COMPLAINT_MASS,
    TP_COMPLAINT_SIZE,
    TP_COMPLAINT_POINTS,
    TP_COMPLAINT_CONCAVE,
    TP_COMPLAINT_CROWD,
    TP_COMPLAINT_JOINT_BODIES,
    TP_COMPLAINT_CHARACTER_SHAPE,
    TP_COMPLAINT_ARCADE_SHAPE,
    TP_COMPLAINT_ARCADE_TURN,
    TP_COMPLAINT_ARCADE_JOINT,
    TP_COMPLAINT_RIGID_REACH,
    TP_COMPLAINT_RIGID_SIZE,
    TP_COMPLAINT_RIGID_SPEED,
    TP_COMPLAINT_RIGID_GRID,
    TP_COMPLAINT_RIGID_UNSTABLE,
    TP_COMPLAINT_3D_ABSENT,
    TP_COMPLAINT_3D_NO_TRANSFORM,
    TP_COMPLAINT_3D_REACH,
    TP_COMPLAINT_3D_SPEED,
    TP_COMPLAINT_3D_NO_SIZE,
    TP_COMPLAINT_3D_SIZE,
    TP_COMPLAINT_3D_NO_MESH,
    TP_COMPLAINT_3D_DYNAMIC_MESH,
    TP_COMPLAINT_3D_MOVING_PLANE,
} TpComplaint;

typedef struct {
    const TpWorld *world;
    uint32_t made; /* a bit for each; set them all for silence */
} TpComplaints;

/* `entity` may be 0. */
__attribute__((cold)) void tp_complain(TpComplaints *complaints, TpComplaint complaint,
                                       TpEntity entity);
