<entity type="Gun">
  <transform x="2" y="-1"/>
  <aim target="barrel" others=". barrel"/>
  <entity id="barrel">
    <look file="Circle" w="4" h="9" color="#808080"/>
  </entity>
</entity>
