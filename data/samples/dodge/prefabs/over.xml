<entity prefab="prefabs/menu.xml">
  <entity type="heading"><uiLabel text="Game over" size="44" color="#ffb45c"/></entity>
  <entity type="score"><uiLabel size="56" color="#fff0c8"/></entity>
  <entity type="best"><uiLabel text="" color="#d8a8c0"/></entity>
  <entity type="signature">
    <hidden/>
    <uiPanel color="#00000000" padding="0 0" spacing="6"/>
    <entity type="name"><uiEntry hint="Your name" maxLength="12" color="#0c0614"/></entity>
    <entity type="help"><uiLabel text="Gamepad: Y adds, LB and RB change, X erases" size="13" color="#a07890"/></entity>
  </entity>
  <entity type="again" prefab="prefabs/button.xml"><uiLabel text="Try again"/></entity>
  <entity type="title" prefab="prefabs/button.xml"><uiLabel text="Title screen"/></entity>
</entity>
