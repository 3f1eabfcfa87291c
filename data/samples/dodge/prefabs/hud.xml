<entity type="HUD">
  <uiPanel layout="free" color="#00000000" padding="28 18"/>
  <uiWidget fillX="true" fillY="true"/>
  <entity type="score">
    <uiLabel text="0" size="48" color="#fff0c8"/>
    <uiWidget anchor="top"/>
  </entity>
  <entity type="attempt">
    <uiLabel text="" color="#d8a8c0"/>
    <uiWidget anchor="top-left"/>
  </entity>
  <entity type="best">
    <uiLabel text="" color="#d8a8c0"/>
    <uiWidget anchor="top-right"/>
  </entity>
</entity>
