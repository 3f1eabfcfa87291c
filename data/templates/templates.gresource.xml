<?xml version="1.0" encoding="UTF-8"?>
<!-- What `tephra new` copies. A template's about.txt describes it in one line, and is not copied. -->
<gresources>
  <gresource prefix="/tephra/templates">
    <file>empty/about.txt</file>
    <file>empty/project.json</file>
    <file>empty/scenes/main.json</file>

    <file>sandbox/about.txt</file>
    <file>sandbox/project.json</file>
    <file>sandbox/scenes/main.json</file>
    <file>sandbox/scenes/main.sand</file>
  </gresource>
</gresources>
