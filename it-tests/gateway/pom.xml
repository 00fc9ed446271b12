<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0" xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"
         xsi:schemaLocation="http://maven.apache.org/POM/4.0.0 https://maven.apache.org/xsd/maven-4.0.0.xsd">
  <modelVersion>4.0.0</modelVersion>

  <parent>
    <groupId>dev.holdfire</groupId>
    <artifactId>holdfire-it-tests</artifactId>
    <version>0.1.0</version>
  </parent>

  <artifactId>holdfire-it-gateway</artifactId>
  <name>Holdfire tests: MCP gateway</name>
  <description>The gateway as a process, and under the matrix profile with real hosts and servers.</description>

  <dependencies>
    <dependency>
      <groupId>dev.holdfire</groupId>
      <artifactId>holdfire-it-harness</artifactId>
      <version>${project.version}</version>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>com.fasterxml.jackson.core</groupId>
      <artifactId>jackson-databind</artifactId>
      <version>2.23.0</version>
      <scope>test</scope>
    </dependency>
  </dependencies>
</project>
