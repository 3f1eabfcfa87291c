<!-- It has a velocity as a rock has, but is no enemy, and so does not fall. -->
<entity type="Cloud">
  <transform/>
  <velocity vx="-4"/>
  <sprite file="cloud" w="64" h="14" layer="-3"/>
  <cloud/>
</entity>
