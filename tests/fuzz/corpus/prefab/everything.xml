<?xml version="1.0"?><!-- all of it -->
<entity type="a &amp; b" id="r" prefab="prefabs/ship.json" removed="Frozen" version="1">
<everything flag="1" v3="1 2 3" box="1,2,3,4" powers="fire|ice" target="r" path="[[1, 2]]" words="a b" mode="fly"/>
<children><entity id="left/barrel" parent="Flag" order="2"/><entity id="right" removed="true"/><entity name="n"/></children>
</entity>
