<?xml version="1.0" encoding="UTF-8"?>
<assembly xmlns="http://maven.apache.org/ASSEMBLY/2.2.0" xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"
    xsi:schemaLocation="http://maven.apache.org/ASSEMBLY/2.2.0 https://maven.apache.org/xsd/assembly-2.2.0.xsd">
  <!-- Laid out as /usr/local is, so that it can be unpacked there or anywhere else. -->
  <id>archive</id>
  <formats>
    <format>tar.gz</format>
  </formats>
  <files>
    <file>
      <source>src/main/dist/bin/brood</source>
      <outputDirectory>bin</outputDirectory>
      <fileMode>0755</fileMode>
      <lineEnding>unix</lineEnding>
    </file>
    <file>
      <source>${project.build.directory}/brood.jar</source>
      <outputDirectory>lib/brood</outputDirectory>
      <fileMode>0644</fileMode>
    </file>
    <file>
      <source>src/main/dist/lib/systemd/system/brood.service</source>
      <outputDirectory>lib/systemd/system</outputDirectory>
      <fileMode>0644</fileMode>
    </file>
  </files>
  <fileSets>
    <fileSet>
      <directory>${project.build.directory}/share</directory>
      <outputDirectory>share</outputDirectory>
      <fileMode>0644</fileMode>
      <directoryMode>0755</directoryMode>
    </fileSet>
  </fileSets>
</assembly>
