<!-- It is persistent: when the scene starts again, this one takes the place of the new one. -->
<entity type="Manager">
  <persistent/>
  <manager firstInterval="0.6" firstSpeed="20" doubling="22"/>
</entity>
