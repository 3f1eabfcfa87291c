<entity type="Menu">
  <menu/>
  <uiPanel modal="true" color="#1c1028e8" padding="44 32" spacing="12" radius="4"/>
  <uiWidget size="420 0"/>
</entity>
