<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0" xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"
         xsi:schemaLocation="http://maven.apache.org/POM/4.0.0 https://maven.apache.org/xsd/maven-4.0.0.xsd">
  <modelVersion>4.0.0</modelVersion>

  <parent>
    <groupId>dev.holdfire</groupId>
    <artifactId>holdfire-it-tests</artifactId>
    <version>0.1.0</version>
  </parent>

  <artifactId>holdfire-it-harness</artifactId>
  <name>Holdfire tests: harness</name>
  <description>Forks JVMs under the packaged agent, and receives their spans.</description>

  <dependencies>
    <dependency>
      <groupId>dev.holdfire</groupId>
      <artifactId>holdfire-annotations</artifactId>
      <version>${project.version}</version>
    </dependency>
    <dependency>
      <groupId>org.junit.jupiter</groupId>
      <artifactId>junit-jupiter</artifactId>
      <scope>compile</scope>
    </dependency>
    <dependency>
      <groupId>io.opentelemetry.proto</groupId>
      <artifactId>opentelemetry-proto</artifactId>
      <version>${opentelemetry-proto.version}</version>
    </dependency>
  </dependencies>

  <profiles>
    <!-- A run on other versions follows a build, and leaves the agent alone. -->
    <profile>
      <id>after-the-agent</id>
      <activation>
        <property>
          <name>!it.versions</name>
        </property>
      </activation>
      <dependencies>
        <!-- Orders the build. The jar reaches forked JVMs through -javaagent alone. -->
        <dependency>
          <groupId>dev.holdfire</groupId>
          <artifactId>holdfire-agent</artifactId>
          <version>${project.version}</version>
          <type>pom</type>
        </dependency>
      </dependencies>
    </profile>
  </profiles>
</project>
