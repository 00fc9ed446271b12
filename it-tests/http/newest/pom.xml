<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0" xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"
         xsi:schemaLocation="http://maven.apache.org/POM/4.0.0 https://maven.apache.org/xsd/maven-4.0.0.xsd">
  <modelVersion>4.0.0</modelVersion>

  <parent>
    <groupId>dev.holdfire</groupId>
    <artifactId>holdfire-it-http</artifactId>
    <version>0.1.0</version>
  </parent>

  <artifactId>holdfire-it-http-newest</artifactId>
  <name>Holdfire tests: http, newest versions</name>
  <description>The tests, on the newest version of each client.</description>
</project>
