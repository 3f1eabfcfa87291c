<entity>
  <uiButton color="#7a2c44" padding="20 11" radius="4"/>
  <uiLabel size="22" color="#fff0c8"/>
</entity>
