<?xml version="1.0"?>
<menu day="Friday">
  <!-- The visitor leaves comments to the base class. -->
  <dish course="first" price="6">Leek &amp; potato soup</dish>
  <dish course="second" price="14">Grilled trout<side/></dish>
</menu>
