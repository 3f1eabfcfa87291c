import picture
from sound import mix, noise, save, tone

SHIP = """
......w......
......w......
.....wbw.....
.....bkb.....
.....bkb.....
..r.wbbbw.r..
..w.wbbbw.w..
..wwbbwbbww..
.wbbbbwbbbbw.
wbbdbbwbbdbbw
wbddbbbbbddbw
wd..ddddd..dw
w....r.r....w
"""
ENEMY = """
.....ppp.....
....pwppp....
...ppppppp...
.mmmmmmmmmmm.
mmymmymymmymm
mmmmmmmmmmmmm
.nnnnnnnnnnn.
...n..n..n...
..n...n...n..
..y...y...y..
"""
COLORS = {"w": "#e8f0ff", "b": "#4d9fff", "d": "#2850a8", "k": "#101840", "r": "#ff5050",
          "p": "#7af0d0", "m": "#ff4d8d", "n": "#a02860", "y": "#ffe060"}


def make(assets):
    picture.save(assets / "ship.png", picture.drawn(SHIP, COLORS))
    picture.save(assets / "enemy.png", picture.drawn(ENEMY, COLORS))
    save(assets / "shot.wav", tone("square", 0.1, 1100, 300))
    save(assets / "explosion.wav", mix(noise(0.35, 4000, 150), tone("sine", 0.2, 160, 40, 0.4)))
