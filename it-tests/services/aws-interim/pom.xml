<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0" xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"
         xsi:schemaLocation="http://maven.apache.org/POM/4.0.0 https://maven.apache.org/xsd/maven-4.0.0.xsd">
  <modelVersion>4.0.0</modelVersion>

  <parent>
    <groupId>dev.holdfire</groupId>
    <artifactId>holdfire-it-services</artifactId>
    <version>0.1.0</version>
  </parent>

  <artifactId>holdfire-it-services-aws-interim</artifactId>
  <name>Holdfire tests: services, interim AWS SDK</name>
  <description>The AWS tests, on an SDK that has retry strategies but keeps their stages under other names.</description>

  <properties>
    <aws.version>2.29.52</aws.version>
    <it.all-jdks>false</it.all-jdks>
  </properties>

  <build>
    <testSourceDirectory>../newest/src/test/java</testSourceDirectory>
    <plugins>
      <plugin>
        <artifactId>maven-failsafe-plugin</artifactId>
        <configuration>
          <includes>
            <include>**/Aws*IT.java</include>
          </includes>
        </configuration>
      </plugin>
    </plugins>
  </build>
</project>
