<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0" xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"
         xsi:schemaLocation="http://maven.apache.org/POM/4.0.0 https://maven.apache.org/xsd/maven-4.0.0.xsd">
  <modelVersion>4.0.0</modelVersion>

  <parent>
    <groupId>dev.holdfire</groupId>
    <artifactId>holdfire-parent</artifactId>
    <version>0.1.0</version>
  </parent>

  <artifactId>holdfire-it-tests</artifactId>
  <packaging>pom</packaging>
  <name>Holdfire tests</name>
  <description>Forked JVMs that run the packaged agent against real libraries, a module for each class path.</description>

  <modules>
    <module>harness</module>
    <module>core</module>
    <module>telemetry</module>
    <module>adoption</module>
    <module>retry</module>
    <module>reactive</module>
    <module>http</module>
    <module>services</module>
    <module>ledger</module>
    <module>turns</module>
    <module>langchain4j</module>
    <module>langchain4j-modules</module>
    <module>spring-ai</module>
    <module>spring-ai-1</module>
    <module>mcp</module>
    <module>adk</module>
    <module>spring-service</module>
    <module>chaos</module>
    <module>manual</module>
    <module>benchmarks</module>
    <module>web-app</module>
  </modules>

  <properties>
    <maven.install.skip>true</maven.install.skip>
    <!-- All of this is test code, whichever folder it is in. -->
    <nullaway.level>OFF</nullaway.level>
    <it.all-jdks>false</it.all-jdks>
    <oldest.libraries>${project.build.directory}/oldest-libraries</oldest.libraries>
    <!-- A module that copies its oldest libraries sets this to false, under the matrix profile. -->
    <oldest.skip>true</oldest.skip>
    <oldest.tests>**/*IT.java</oldest.tests>
  </properties>

  <dependencyManagement>
    <dependencies>
      <!-- The harness decodes OTLP with it, and libraries under test bring older ones. -->
      <dependency>
        <groupId>com.google.protobuf</groupId>
        <artifactId>protobuf-java</artifactId>
        <version>4.36.2</version>
      </dependency>
    </dependencies>
  </dependencyManagement>

  <build>
    <pluginManagement>
      <plugins>
        <plugin>
          <groupId>org.codehaus.mojo</groupId>
          <artifactId>build-helper-maven-plugin</artifactId>
          <version>3.6.1</version>
        </plugin>
      </plugins>
    </pluginManagement>
    <plugins>
      <plugin>
        <artifactId>maven-jar-plugin</artifactId>
        <configuration>
          <skipIfEmpty>true</skipIfEmpty>
        </configuration>
      </plugin>
      <plugin>
        <artifactId>maven-failsafe-plugin</artifactId>
        <configuration>
          <excludedGroups>${excluded.tags}</excludedGroups>
          <argLine>-XX:+UseSerialGC -XX:TieredStopAtLevel=1</argLine>
          <systemPropertyVariables>
            <it.agent>${maven.multiModuleProjectDirectory}/agent/target/holdfire-agent.jar</it.agent>
            <it.annotations>${maven.multiModuleProjectDirectory}/annotations/target/holdfire-annotations-${project.version}.jar</it.annotations>
            <it.all-jdks>${it.all-jdks}</it.all-jdks>
          </systemPropertyVariables>
        </configuration>
        <executions>
          <execution>
            <goals>
              <goal>integration-test</goal>
              <goal>verify</goal>
            </goals>
          </execution>
          <!-- The tests again, with the jars that the module has copied to oldest.libraries first on the forks' class path. -->
          <execution>
            <id>oldest-libraries</id>
            <goals>
              <goal>integration-test</goal>
              <goal>verify</goal>
            </goals>
            <configuration>
              <skip>${oldest.skip}</skip>
              <includes>
                <include>${oldest.tests}</include>
              </includes>
              <failIfNoTests>true</failIfNoTests>
              <reportsDirectory>${project.build.directory}/failsafe-reports-oldest</reportsDirectory>
              <summaryFile>${project.build.directory}/failsafe-reports-oldest/failsafe-summary.xml</summaryFile>
              <systemPropertyVariables>
                <it.libraries>${oldest.libraries}</it.libraries>
                <it.all-jdks>false</it.all-jdks>
              </systemPropertyVariables>
            </configuration>
          </execution>
        </executions>
      </plugin>
    </plugins>
  </build>

  <profiles>
    <profile>
      <id>matrix</id>
      <properties>
        <it.all-jdks>true</it.all-jdks>
      </properties>
    </profile>
  </profiles>
</project>
