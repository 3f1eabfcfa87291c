<?xml version="1.0" encoding="UTF-8"?>
<gresources>
  <gresource prefix="/tephra/fonts">
    <file>default.ttf</file>
  </gresource>
</gresources>
