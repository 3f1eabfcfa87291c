<entity type="Player">
  <transform y="-63"/>
  <velocity/>
  <sprite file="hero" w="12" h="14" textureRect="0 0 12 14"/>
  <collider w="6" h="11" isTrigger="true" layer="1" mask="2"/>
  <player speed="125" grip="14"/>
</entity>
