<entity prefab="prefabs/menu.xml">
  <menu dismissable="true"/>
  <entity type="heading"><uiLabel text="Paused" size="44" color="#ffb45c"/></entity>
  <entity type="resume" prefab="prefabs/button.xml"><uiLabel text="Resume"/></entity>
  <entity type="again" prefab="prefabs/button.xml"><uiLabel text="Start again"/></entity>
  <entity type="title" prefab="prefabs/button.xml"><uiLabel text="Title screen"/></entity>
</entity>
