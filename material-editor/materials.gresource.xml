<?xml version="1.0" encoding="UTF-8"?>
<gresources>
  <gresource prefix="/tephra/material-editor">
    <file>graph-page.ui</file>
    <file>materials-window.ui</file>
    <file>preview-panel.ui</file>
    <file>style.css</file>
  </gresource>
</gresources>
