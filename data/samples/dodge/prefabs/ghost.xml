<entity type="Ghost">
  <transform/>
  <velocity vy="22"/>
  <sprite file="hero" w="12" h="14" textureRect="48 0 12 14" layer="2"/>
  <particleEmitter textureName="Square" rate="0" burst="70" lifetime="0.4 1" spread="200" speed="20 130" gravity="0 -200"
                   sizes="2 1" colors="#ffffff #5ad2f0 #5ad2f000" layer="2"/>
  <lifespan seconds="2" fade="0.6"/>
</entity>
