<?xml version="1.0" encoding="UTF-8"?>
<gresources>
  <gresource prefix="/tephra/material-editor">
    <file>material-row.ui</file>
    <file>materials-window.ui</file>
    <file>properties-page.ui</file>
    <file>rule-list.ui</file>
    <file>rule-row.ui</file>
  </gresource>
</gresources>
