#include <tephra/ease.h>

#include <glib.h>
#include <math.h>

static float bounce(float share)
{
    /* A fall, and three rebounds that each last half as long as the one before. */
    float time = share * 2.75f;
    if (time < 1)
        return time * time;
    float half = time < 2 ? 0.5f : time < 2.5f ? 0.25f : 0.125f;
    float from_peak = time - (3 - 3 * half);
    return 1 - half * half + from_peak * from_peak;
}

float tp_ease(TpEase ease, float share)
{
    if (!(share > 0) || share >= 1)
        return share >= 1;
    float left = 1 - share;
    switch (ease) {
    case TP_EASE_IN:
        return share * share;
    case TP_EASE_OUT:
        return 1 - left * left;
    case TP_EASE_IN_OUT:
        return share * share * (3 - 2 * share);
    case TP_EASE_BACK:
        return 1 - left * left * (2.7f * left - 1.7f);
    case TP_EASE_BOUNCE:
        return bounce(share);
    case TP_EASE_ELASTIC:
        return 1 - left * left * left * cosf(share * 6.5f * G_PI);
    default:
        return share;
    }
}
