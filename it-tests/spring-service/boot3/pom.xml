<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0" xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"
         xsi:schemaLocation="http://maven.apache.org/POM/4.0.0 https://maven.apache.org/xsd/maven-4.0.0.xsd">
  <modelVersion>4.0.0</modelVersion>

  <parent>
    <groupId>dev.holdfire</groupId>
    <artifactId>holdfire-it-spring-service</artifactId>
    <version>0.1.0</version>
  </parent>

  <artifactId>holdfire-it-spring-service-boot3</artifactId>
  <name>Holdfire tests: spring-service, boot3</name>
  <description>The same tests on Spring 6, Spring Kafka 3 and Hibernate 6.</description>

  <properties>
    <spring-boot.version>3.5.16</spring-boot.version>
  </properties>

  <dependencies>
    <dependency>
      <groupId>org.springframework.boot</groupId>
      <artifactId>spring-boot-starter-web</artifactId>
      <scope>test</scope>
    </dependency>
  </dependencies>

  <build>
    <testSourceDirectory>../boot4/src/test/java</testSourceDirectory>
    <testResources>
      <testResource>
        <directory>../boot4/src/test/resources</directory>
      </testResource>
    </testResources>
    <plugins>
      <plugin>
        <artifactId>maven-failsafe-plugin</artifactId>
        <configuration>
          <excludedGroups>slow</excludedGroups>
          <systemPropertyVariables>
            <it.all-jdks>false</it.all-jdks>
          </systemPropertyVariables>
        </configuration>
      </plugin>
    </plugins>
  </build>
</project>
