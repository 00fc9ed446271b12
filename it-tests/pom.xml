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
    <module>spring-service</module>
    <module>http</module>
    <module>services</module>
    <module>retry</module>
    <module>reactive</module>
    <module>ledger</module>
    <module>adoption</module>
    <module>telemetry/otel</module>
    <module>telemetry/spring-boot</module>
    <module>frameworks/turns</module>
    <module>frameworks/langchain4j</module>
    <module>frameworks/spring-ai</module>
    <module>frameworks/mcp</module>
    <module>frameworks/adk</module>
    <module>chaos</module>
    <module>manual</module>
    <module>benchmarks</module>
    <module>benchmarks/web-app</module>
  </modules>

  <properties>
    <maven.install.skip>true</maven.install.skip>
    <!-- All of this is test code, whichever folder it is in. -->
    <nullaway.level>OFF</nullaway.level>
    <it.newest-only>false</it.newest-only>
    <it.all-jdks>false</it.all-jdks>
    <it.excluded-tags>${excluded.tags}</it.excluded-tags>
    <!-- The script "versions" gives each set of versions an output folder of its own. -->
    <it.output>${project.build.directory}</it.output>
    <it.newest-classes>${project.build.directory}/test-classes</it.newest-classes>
    <!-- A profile sets this to it.newest-classes if the tests do not compile on its versions. -->
    <it.classes>${it.output}/test-classes</it.classes>
    <!-- The tests that only these versions run, beside src/test/java. -->
    <it.sources>src/newest/java</it.sources>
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
    <testOutputDirectory>${it.classes}</testOutputDirectory>
    <pluginManagement>
      <plugins>
        <plugin>
          <groupId>com.diffplug.spotless</groupId>
          <artifactId>spotless-maven-plugin</artifactId>
          <configuration>
            <java>
              <includes>
                <include>src/*/java/**/*.java</include>
              </includes>
            </java>
          </configuration>
        </plugin>
      </plugins>
    </pluginManagement>
    <plugins>
      <plugin>
        <groupId>org.codehaus.mojo</groupId>
        <artifactId>build-helper-maven-plugin</artifactId>
        <version>3.6.1</version>
        <executions>
          <execution>
            <goals>
              <goal>add-test-source</goal>
            </goals>
            <configuration>
              <skipAddTestSourceIfMissing>true</skipAddTestSourceIfMissing>
              <sources>
                <source>${it.sources}</source>
              </sources>
            </configuration>
          </execution>
        </executions>
      </plugin>
      <plugin>
        <artifactId>maven-jar-plugin</artifactId>
        <configuration>
          <skipIfEmpty>true</skipIfEmpty>
        </configuration>
      </plugin>
      <plugin>
        <artifactId>maven-failsafe-plugin</artifactId>
        <configuration>
          <excludedGroups>${it.excluded-tags}</excludedGroups>
          <reportsDirectory>${it.output}/failsafe-reports</reportsDirectory>
          <summaryFile>${it.output}/failsafe-reports/failsafe-summary.xml</summaryFile>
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
      <build>
        <plugins>
          <!-- After the newest versions, the module's tests run once for each of its "on-" profiles. -->
          <plugin>
            <groupId>org.codehaus.mojo</groupId>
            <artifactId>exec-maven-plugin</artifactId>
            <version>3.6.4</version>
            <executions>
              <execution>
                <id>other-versions</id>
                <phase>verify</phase>
                <goals>
                  <goal>exec</goal>
                </goals>
                <configuration>
                  <skip>${it.newest-only}</skip>
                  <useMavenLogger>true</useMavenLogger>
                  <executable>${maven.multiModuleProjectDirectory}/it-tests/versions</executable>
                  <environmentVariables>
                    <MVN>${maven.home}/bin/mvn</MVN>
                  </environmentVariables>
                  <arguments>
                    <argument>${project.basedir}</argument>
                    <argument>-Dmaven.repo.local=${settings.localRepository}</argument>
                    <!-- Other modules are using the harness's classes at this moment. -->
                    <argument>-Dmaven.main.skip</argument>
                  </arguments>
                </configuration>
              </execution>
            </executions>
          </plugin>
        </plugins>
      </build>
    </profile>
    <profile>
      <id>chosen-tests</id>
      <activation>
        <property>
          <name>it.test</name>
        </property>
      </activation>
      <properties>
        <it.newest-only>true</it.newest-only>
      </properties>
    </profile>
    <profile>
      <id>no-tests</id>
      <activation>
        <property>
          <name>skipTests</name>
        </property>
      </activation>
      <properties>
        <it.newest-only>true</it.newest-only>
      </properties>
    </profile>
    <profile>
      <id>no-integration-tests</id>
      <activation>
        <property>
          <name>skipITs</name>
        </property>
      </activation>
      <properties>
        <it.newest-only>true</it.newest-only>
      </properties>
    </profile>
  </profiles>
</project>
