<entity type="Rock">
  <enemy/>
  <transform/>
  <velocity/>
  <sprite file="rock" w="14" h="14" order="1"/>
  <collider shape="circle" w="11" isTrigger="true" layer="2" mask="1"/>
  <particleEmitter textureName="Square" rate="60" lifetime="0.2 0.55" area="9 6" speed="4 16" spread="90" sizes="3 2 1"
                   colors="#fff0a0 #ff7a2a #a0203080 #40203000"/>
  <entity type="Glow">
    <transform/>
    <sprite file="glow" w="48" h="48" color="#ff602070" blend="add" smooth="true"/>
  </entity>
</entity>
