<!-- The view is 320 by 180, around the origin. The ground is at y = -70. -->
<entity type="Valley">
  <transform/>
  <camera resolution="320 180" scaling="fit" background="#140c24"/>
  <sceneMusic music="music" volume="0.4"/>
  <entity type="Sky">
    <transform/>
    <sprite file="sky" w="336" h="196" layer="-4"/>
  </entity>
  <entity type="Smoke">
    <transform x="52" y="16"/>
    <particleEmitter rate="9" lifetime="4 7" direction="100" spread="30" speed="10 18" area="14 2" gravity="-2 0"
                     sizes="8 22 40" colors="#ff8a4c90 #4a2440a0 #2a183800" layer="-3"/>
  </entity>
  <entity type="Fountain">
    <transform x="52" y="16"/>
    <particleEmitter textureName="Square" rate="25" burst="30" burstInterval="2.6" lifetime="0.8 1.8" spread="50"
                     speed="25 70" area="12 1" gravity="0 -50" sizes="1 1" colors="#fff0a0 #ff7a2a #c0202000" layer="-3"/>
  </entity>
  <entity type="Volcano">
    <transform/>
    <sprite file="land" w="336" h="196" layer="-2"/>
  </entity>
  <entity type="Ground">
    <transform y="-84"/>
    <sprite file="ground" w="336" h="28" layer="1"/>
  </entity>
</entity>
