<?xml version="1.0" encoding="UTF-8"?>
<gresources>
  <gresource prefix="/tephra/editor">
    <file>editor-window.ui</file>
    <file>panels/component-card.ui</file>
    <file>panels/component-picker.ui</file>
    <file>panels/component-row.ui</file>
    <file>panels/console-row.ui</file>
    <file>panels/console.ui</file>
    <file>panels/profiler.ui</file>
    <file>panels/statistics.ui</file>
    <file>panels/entities.ui</file>
    <file>panels/entity-row.ui</file>
    <file>panels/inspector.ui</file>
    <file>panels/viewport.ui</file>
  </gresource>
</gresources>
