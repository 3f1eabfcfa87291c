<entity type="Splash">
  <transform/>
  <sprite file="glow" w="70" h="40" color="#ff8030b0" blend="add" smooth="true" layer="2"/>
  <particleEmitter textureName="Square" rate="0" burst="24" lifetime="0.3 0.7" spread="130" speed="30 110" gravity="0 -320"
                   sizes="2 2 1" colors="#fff0a0 #ff7a2a #802030" layer="2"/>
  <lifespan seconds="0.35" fade="1"/>
</entity>
