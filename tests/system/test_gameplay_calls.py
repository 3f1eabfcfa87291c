"""The calls of the API that no sample makes, through a program that uses each."""

import wave

from programs import build_text

PROGRAM = """
#define CHECK(what) ((what) ? checks++ : printf("line %d: %s\\n", __LINE__, #what))
#define NEAR(value, wanted) CHECK(fabs((value) - (wanted)) < 0.01 * fabs(wanted))

static int checks;

static void run(TpGame *game, int frames)
{
    while (frames--)
        tp_update(game);
}

static void bodies(TpGame *game)
{
    TpEntity floor = tp_create(game, TP_TYPES(TP_ID(Transform), TP_ID(Collider)));
    TpEntity box = tp_create(game, TP_TYPES(TP_ID(Transform), TP_ID(Collider), TP_ID(RigidBody)));
    tp_get(game, box, Transform)->position.y = 32;
    tp_get(game, box, RigidBody)->mass = 2;
    run(game, 90);
    uint32_t count;
    const TpTouch *touch = tp_touches(game, &count);
    CHECK(count == 1 && touch->first == floor && touch->second == box);
    CHECK(tp_is_asleep(game, box));
    tp_wake(game, box);
    CHECK(!tp_is_asleep(game, box));

    tp_set_gravity(game, (TpVec2){0});
    TpVec2 at = tp_get(game, box, Transform)->position = (TpVec2){0, 500};
    tp_sync_physics(game);
    CHECK(tp_overlap_circle(game, at, 0, NULL, NULL, 0) == 1);
    tp_apply_impulse(game, box, (TpVec2){20, 0}, at);
    tp_apply_force(game, box, (TpVec2){0, 600}, at);
    run(game, 2);
    NEAR(tp_get(game, box, RigidBody)->velocity.x, 10);
    NEAR(tp_get(game, box, RigidBody)->velocity.y, 5);
}

static void bodies3d(TpGame *game)
{
    TpEntity ground = tp_create(game, TP_TYPES(TP_ID(Transform3D), TP_ID(Collider3D)));
    TpEntity cube = tp_create(game, TP_TYPES(TP_ID(Transform3D), TP_ID(Collider3D),
                                             TP_ID(RigidBody3D), TP_ID(Mesh)));
    tp_get(game, cube, Transform3D)->position.y = 1;
    run(game, 120);
    uint32_t count;
    const TpTouch3D *touch = tp_touches3d(game, &count);
    CHECK(count == 1 && touch->first == ground && touch->second == cube);
    CHECK(tp_is_asleep3d(game, cube));
    tp_wake3d(game, cube);
    CHECK(!tp_is_asleep3d(game, cube));

    tp_set_gravity3d(game, (TpVec3){0});
    TpVec3 at = tp_get(game, cube, Transform3D)->position = (TpVec3){0, 10, 0};
    tp_sync_physics3d(game);
    TpEntity found[2];
    CHECK(tp_overlap_sphere3d(game, at, 1, NULL, found, 2) == 1 && found[0] == cube);
    CHECK(tp_overlap_box3d(game, at, (TpVec3){1, 30, 1}, NULL, found, 2) == 2);

    Transform3D *eye = tp_add(game, tp_create(game, TP_TYPES(TP_ID(Camera3D))), Transform3D);
    eye->position = (TpVec3){0, 10, 5};
    TpMeshHit hit = tp_pick_mesh(game, (TpRay3D){eye->position, TP_FORWARD});
    CHECK(hit.entity == cube);
    NEAR(hit.distance, 4.5);
    TpVec3 corner = tp_pointer_ray(game).direction; /* the pointer is at the top left */
    CHECK(corner.x < 0 && corner.y > 0 && corner.z < 0);

    TpEntity mark = tp_spawn_prefab3d(game, "mark.json", (TpVec3){1, 2, 3});
    NEAR(tp_world_transform3d(game, mark).position.z, 3);

    /* A cube of 1 kg and 1 m has a moment of a sixth. */
    tp_apply_force3d(game, cube, (TpVec3){60, 0, 0}, tp_center_of_mass3d(game, cube));
    tp_apply_angular_impulse3d(game, cube, (TpVec3){0, 0.1f, 0});
    tp_apply_torque3d(game, cube, (TpVec3){0, 6, 0});
    run(game, 2);
    NEAR(tp_get(game, cube, RigidBody3D)->velocity.x, 1);
    NEAR(tp_get(game, cube, RigidBody3D)->angular_velocity.y, 1.2 * 180 / G_PI);
}

static void cells(TpGame *game)
{
    TpSandRect plank = {200, 100, 20, 4};
    uint64_t revision = tp_cells_revision(game, plank);
    tp_fill_cells(game, plank, "wood", TP_OWN_TEMPERATURE);
    run(game, TP_SAND_MIRROR_DELAY + 1);
    CHECK(tp_cells_revision(game, plank) > revision);
    CHECK(tp_cell(game, 200, 100).material == tp_material_id(game, "wood"));
    CHECK(tp_count_pixels(game, tp_make_pixel_body(game, plank, "wood")) == 80);
}

static void sounds(TpGame *game)
{
    /* The sound lasts half a second. */
    TpVoice plain = tp_play_sound(game, "beep", 1), quick = tp_play_sound(game, "beep", 1);
    TpVoice held = tp_play_sound(game, "beep", 1, .bus = "menu");
    tp_set_voice_pitch(game, quick, 4);
    tp_set_bus_paused(game, "menu", true);
    run(game, 15);
    CHECK(tp_voice_playing(game, plain) && !tp_voice_playing(game, quick));
    tp_stop_voice(game, plain);
    CHECK(!tp_voice_playing(game, plain));
    run(game, 60);
    CHECK(tp_voice_playing(game, held));
    tp_set_bus_limit(game, "menu", 1);
    CHECK(tp_play_sound(game, "beep", 1, .bus = "menu") && !tp_voice_playing(game, held));
    tp_set_bus_volume(game, "menu", 0.25f);
    NEAR(tp_bus_volume(game, "menu"), 0.25);
}

static void the_rest(TpGame *game)
{
    tp_seed_random(game, 5);
    uint32_t first = tp_random_bits(game);
    tp_seed_random(game, 5);
    CHECK(tp_random_bits(game) == first && tp_random_bits(game) != first);

    CHECK(g_strcmp0(tp_action_name(game, 0), "jump") == 0);
    CHECK(tp_action_rebind(game, "jump", 0, "key:J", NULL));
    CHECK(g_strcmp0(tp_action_binding(game, "jump", 0), "key:J") == 0);
    CHECK(tp_action_reset(game, "jump", NULL));
    CHECK(g_strcmp0(tp_action_binding(game, "jump", 0), "key:Space") == 0);

    TpEntity button = tp_create(game, TP_TYPES(TP_ID(UiButton)));
    tp_ui_focus(game, button);
    CHECK(tp_ui_focused(game) == button);

    tp_save(game, "one");
    tp_set_time_scale(game, 0.5f);
    double time = tp_time(game);
    run(game, 60);
    NEAR(tp_time(game) - time, 0.5);
    NEAR(tp_time_scale(game) * tp_real_dt(game), TP_STEP / 2);
    CHECK(g_strcmp0(tp_slot_name(game, 0), "one") == 0 && !tp_slot_name(game, 1));
    NEAR(tp_camera(game).center_x, 128);
}

int main(int argc, char **argv)
{
    TpGame *game = tp_open(.sand = {256, 128}, .argv = argv);
    bodies(game);
    bodies3d(game);
    cells(game);
    sounds(game);
    the_rest(game);
    printf("%d checks\\n", checks);
    return tp_close(game);
}
"""


def test_each_does_what_its_header_says(desk):
    program = build_text(desk, PROGRAM)
    (program.parent / "input.json").write_text('{"actions": {"jump": ["key:Space"]}}')
    (program.parent / "mark.json").write_text('{"Transform3D": {}}')
    (program.parent / "assets").mkdir()
    with wave.open(str(program.parent / "assets/beep.wav"), "wb") as sound:
        sound.setparams((1, 2, 8000, 0, "NONE", ""))
        sound.writeframes(bytes(8000))
    done = desk.run(program, "--headless", "--sand", "cpu")
    assert done.stderr == ""
    assert done.stdout == f"{PROGRAM.count('    CHECK(') + PROGRAM.count('    NEAR(')} checks\n"
