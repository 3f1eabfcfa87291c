<?xml version="1.0" encoding="UTF-8"?>
<gresources>
  <gresource prefix="/tephra">
    <file alias="icon.png">128x128/apps/org.tephra.Tephra.png</file>
  </gresource>
</gresources>
