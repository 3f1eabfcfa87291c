<entity prefab="prefabs/menu.xml">
  <uiPanel color="#00000000"/>
  <uiWidget anchor="left" offset="70 50" size="500 0"/>
  <entity type="logo"><uiImage texture="logo"/><uiWidget size="408 0"/></entity>
  <entity type="best"><uiLabel text="Mind the rocks." color="#ffb45c"/></entity>
  <entity type="play" prefab="prefabs/button.xml"><uiLabel text="Play"/><uiWidget size="280 0"/></entity>
  <entity type="quit" prefab="prefabs/button.xml"><uiLabel text="Quit"/><uiWidget size="280 0"/></entity>
  <entity type="help"><uiLabel text="Run with A and D, the arrows or the stick." size="16" color="#fff0c8"/></entity>
</entity>
