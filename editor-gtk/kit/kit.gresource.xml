<?xml version="1.0" encoding="UTF-8"?>
<gresources>
  <gresource prefix="/tephra/kit">
    <file>connection-page.ui</file>
    <file>fields/value-entry.ui</file>
    <file>game-view.ui</file>
    <file>new-project.ui</file>
    <file>palette.ui</file>
    <file>style.css</file>
    <file>tool-window.ui</file>
  </gresource>
  <gresource prefix="/tephra/kit/icons">
    <file>scalable/apps/org.tephra.Editor.svg</file>
    <file>scalable/apps/org.tephra.Materials.svg</file>
    <file>scalable/apps/org.tephra.Tephra.svg</file>
  </gresource>
</gresources>
