<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0" xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"
         xsi:schemaLocation="http://maven.apache.org/POM/4.0.0 https://maven.apache.org/xsd/maven-4.0.0.xsd">
  <modelVersion>4.0.0</modelVersion>

  <parent>
    <groupId>dev.holdfire</groupId>
    <artifactId>holdfire-it-http</artifactId>
    <version>0.1.0</version>
  </parent>

  <artifactId>holdfire-it-http-oldest</artifactId>
  <name>Holdfire tests: http, oldest versions</name>
  <description>The same tests, on the oldest supported version of each client.</description>

  <properties>
    <okhttp.artifact>okhttp</okhttp.artifact>
    <okhttp.version>4.9.3</okhttp.version>
    <httpclient.version>4.5.6</httpclient.version>
    <httpasyncclient.version>4.1.4</httpasyncclient.version>
    <httpclient5.version>5.2.3</httpclient5.version>
    <httpcore5.version>5.2.4</httpcore5.version>
    <feign.version>12.5</feign.version>
    <spring.version>6.1.21</spring.version>
    <reactor-netty.version>1.1.22</reactor-netty.version>
    <it.all-jdks>false</it.all-jdks>
  </properties>

  <build>
    <testSourceDirectory>../newest/src/test/java</testSourceDirectory>
  </build>
</project>
