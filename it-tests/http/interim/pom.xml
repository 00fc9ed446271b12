<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0" xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"
         xsi:schemaLocation="http://maven.apache.org/POM/4.0.0 https://maven.apache.org/xsd/maven-4.0.0.xsd">
  <modelVersion>4.0.0</modelVersion>

  <parent>
    <groupId>dev.holdfire</groupId>
    <artifactId>holdfire-it-http</artifactId>
    <version>0.1.0</version>
  </parent>

  <artifactId>holdfire-it-http-interim</artifactId>
  <name>Holdfire tests: http, interim versions</name>
  <description>The same tests, on versions of the time of Spring Boot 3.4.</description>

  <properties>
    <okhttp.artifact>okhttp</okhttp.artifact>
    <okhttp.version>4.12.0</okhttp.version>
    <httpclient5.version>5.4.4</httpclient5.version>
    <httpcore5.version>5.3.4</httpcore5.version>
    <feign.version>13.5</feign.version>
    <spring.version>6.2.19</spring.version>
    <reactor-netty.version>1.2.18</reactor-netty.version>
    <it.all-jdks>false</it.all-jdks>
  </properties>

  <build>
    <testSourceDirectory>../newest/src/test/java</testSourceDirectory>
  </build>
</project>
