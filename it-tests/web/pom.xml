<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0" xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"
         xsi:schemaLocation="http://maven.apache.org/POM/4.0.0 https://maven.apache.org/xsd/maven-4.0.0.xsd">
  <modelVersion>4.0.0</modelVersion>

  <parent>
    <groupId>dev.holdfire</groupId>
    <artifactId>holdfire-it-tests</artifactId>
    <version>0.1.0</version>
  </parent>

  <artifactId>holdfire-it-web</artifactId>
  <name>Holdfire tests: web</name>
  <description>Requests with a key, served by each HTTP server, with and without Spring.</description>

  <properties>
    <spring-boot.version>4.2.0</spring-boot.version>
    <web-starter>spring-boot-starter-webmvc</web-starter>
    <jetty.version>12.1.15</jetty.version>
  </properties>

  <dependencyManagement>
    <dependencies>
      <!-- First, so that Boot's newer JUnit does not replace the one that the harness is built on. -->
      <dependency>
        <groupId>org.junit</groupId>
        <artifactId>junit-bom</artifactId>
        <version>5.14.5</version>
        <type>pom</type>
        <scope>import</scope>
      </dependency>
      <dependency>
        <groupId>org.springframework.boot</groupId>
        <artifactId>spring-boot-dependencies</artifactId>
        <version>${spring-boot.version}</version>
        <type>pom</type>
        <scope>import</scope>
      </dependency>
    </dependencies>
  </dependencyManagement>

  <dependencies>
    <dependency>
      <groupId>dev.holdfire</groupId>
      <artifactId>holdfire-it-harness</artifactId>
      <version>${project.version}</version>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>org.springframework.boot</groupId>
      <artifactId>${web-starter}</artifactId>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>org.springframework.boot</groupId>
      <artifactId>spring-boot-starter-jetty</artifactId>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>org.springframework.boot</groupId>
      <artifactId>spring-boot-starter-webflux</artifactId>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>org.eclipse.jetty.ee10</groupId>
      <artifactId>jetty-ee10-servlet</artifactId>
      <version>${jetty.version}</version>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>org.springframework.security</groupId>
      <artifactId>spring-security-config</artifactId>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>org.springframework.security</groupId>
      <artifactId>spring-security-web</artifactId>
      <scope>test</scope>
    </dependency>
  </dependencies>

  <profiles>
    <!-- Spring 6, Tomcat 10 and Jetty 12.0. -->
    <profile>
      <id>on-boot-3</id>
      <properties>
        <spring-boot.version>3.5.16</spring-boot.version>
        <web-starter>spring-boot-starter-web</web-starter>
        <jetty.version>12.0.36</jetty.version>
        <it.excluded-tags>slow</it.excluded-tags>
        <it.sources>src/boot-3/java</it.sources>
      </properties>
    </profile>
  </profiles>
</project>
