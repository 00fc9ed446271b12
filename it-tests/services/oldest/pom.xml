<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0" xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"
         xsi:schemaLocation="http://maven.apache.org/POM/4.0.0 https://maven.apache.org/xsd/maven-4.0.0.xsd">
  <modelVersion>4.0.0</modelVersion>

  <parent>
    <groupId>dev.holdfire</groupId>
    <artifactId>holdfire-it-services</artifactId>
    <version>0.1.0</version>
  </parent>

  <artifactId>holdfire-it-services-oldest</artifactId>
  <name>Holdfire tests: services, oldest versions</name>
  <description>The same tests, on the oldest supported version of each SDK.</description>

  <properties>
    <aws.version>2.20.162</aws.version>
    <grpc.version>1.58.0</grpc.version>
    <lettuce.version>6.2.7.RELEASE</lettuce.version>
    <openai.version>2.20.1</openai.version>
    <netty.version>4.1.138.Final</netty.version>
    <it.all-jdks>false</it.all-jdks>
  </properties>

  <dependencies>
    <!-- This Lettuce brings a Reactor that is older than any that is supported. -->
    <dependency>
      <groupId>io.projectreactor</groupId>
      <artifactId>reactor-core</artifactId>
      <version>3.6.18</version>
      <scope>test</scope>
    </dependency>
  </dependencies>

  <build>
    <testSourceDirectory>../newest/src/test/java</testSourceDirectory>
  </build>
</project>
